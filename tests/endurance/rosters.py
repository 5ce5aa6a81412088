"""Generated rosters, which must be read correctly, and damaged ones, which must not crash."""

from core.classroom.roster import read_pasted
from core.classroom.roster_file import read_decodings
from tests.core.classroom.test_roster_exports import check_generated_roster, generate_roster
from tests.endurance.campaign import main
from tests.endurance.mutations import TEXTS, mutated_bytes, mutated_text

PIECES = [*TEXTS, *',;\t"|<>@\r', "sep=;", "Name", "Last", "Total", "1. ", "```", "a@b.c"]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251", "cp932"]


def run(tally, count, scratch):
    path = scratch / "roster.csv"
    for rng in tally.inputs(count):
        text = generate_roster(rng)[0][: rng.choice([5, 40, 200, 5000])]
        for _ in range(rng.randint(0, 5)):
            text = mutated_text(text, rng, PIECES)
        with tally.trying(text):
            check_generated_roster(rng)
            if rng.random() < 0.2:
                path.write_bytes(mutated_bytes(text.encode(rng.choice(ENCODINGS), "replace"), rng))
                text = rng.choice(list(read_decodings(path).values()))
            roster = read_pasted(text)
            if rng.random() < 0.5:
                roster = roster.select_columns(rng.sample(["1", "2", "Name"], rng.randint(1, 2)))
            assert all(name == name.strip() != "" for name in roster.names())


if __name__ == "__main__":
    main(run, 100_000)
