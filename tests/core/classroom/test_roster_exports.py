"""Rosters in the layouts of school systems. All names are invented."""

import csv
import io
import random
from pathlib import Path

import pytest

from core.classroom.roster import UncertainColumnsError, UncertainRowsError, read_pasted

ROSTERS = Path(__file__).parents[2] / "data" / "rosters"
GRADEBOOK_NAMES = ["María José García López", "Seán O'Neill", "Íñigo Núñez"]
# By file name: the columns to select if the roster is a question, and the names.
SAMPLES = {
    "gradebook.csv": ([], GRADEBOOK_NAMES),
    "gradebook-sheet.txt": (["2", "1"], GRADEBOOK_NAMES),
    "greek-headings.csv": (["Ονοματεπώνυμο"], ["Μαθητής Ένα", "Μαθητής Δύο"]),
    "points-row.csv": ([], ["One, Pupil", "Two, Pupil"]),
    "spanish-headings.csv": ([], GRADEBOOK_NAMES),
    "surname-last.txt": (["1", "2"], ["Ada North", "Ben South", "Cy Last", "Di West"]),
    "two-surnames.csv": ([], ["María García López", "María García Ruiz", "Íñigo Núñez Paz"]),
}
NAMES = ["Ada North", "Ben South", "Cy West"]


def make_rows(template):
    parts = (name.split() for name in NAMES)
    return "".join(
        template.format(first=first, last=last, n=n, mail=f"{first}@example.org") + "\n"
        for n, (first, last) in enumerate(parts, 4)
    )


TEAMS_HEADINGS = "Name\tFirst Join\tEmail\tRole\n"
TEAMS_ROWS = make_rows("{first} {last}\t1/5/27, 9:0{n} AM\t{mail}\tAttendee")


@pytest.mark.parametrize(
    "text",
    [
        "First name,Last name,ID number,Email address,Groups\n"
        + make_rows("{first},{last},,{mail},9B"),
        "Prénom,Nom de famille,Adresse de courriel\n" + make_rows("{first},{last},{mail}"),
        "Full Name,First Name,Last Name,Email\n"
        + make_rows("{first} {last},{first},{last},{mail}"),
        "StudentID,LastName,FirstName,Teacher Name\n" + make_rows("100{n},{last},{first},Ms {n}"),
        "Student Name,Surname\n" + make_rows("{first} {last},{last}"),
        "Student,Name\n" + make_rows("s{n},{first} {last}"),
        "sep=;\nName;Mark\n" + make_rows("{first} {last};{n}") + "Total;15\nClass average;5",
        "Name,ID,Login,Quiz\nMögliche Punkte,,,10\n" + make_rows("{first} {last},10{n},s{n},{n}"),
        "Name,Email\n" + make_rows("{first} {last},{mail}") * 2,
        "Name,Form\nAda North,9B\nName,Form\nBen South,9B\nCy West,9B",
        "First name, Last name\n" + make_rows("{first}, {last}"),
        "First name,Last name,Email\nAda,North,\nBen,South,b@example.org\nCy,West,",
        "1. Summary\nMeeting title\tMaths\n\n2. Participants\n" + TEAMS_HEADINGS + TEAMS_ROWS,
    ],
)
def test_known_layouts_need_no_question(text):
    assert read_pasted(text).names() == NAMES


@pytest.mark.parametrize(
    ("text", "selectors"),
    [
        ("Imię;Nazwisko\n" + make_rows("{first};{last}"), ["Imię", "Nazwisko"]),
        ("姓,名,メール\n" + make_rows("{last},{first},{mail}"), ["名", "姓"]),
        ("Класс 9Б\n\nФИО;Балл\n" + make_rows("{first} {last};{n}"), ["1"]),
        ("الاسم,الصف\n" + make_rows("{first} {last},9B"), ["الاسم"]),
        ("Name,Rufname\n" + make_rows("{last},{first}"), ["rufname", "NAME"]),
        ("Nombre,Cognoms\n" + make_rows("{first},{last}"), ["1", "2"]),
        ("Name,Name\n" + make_rows("{first} {last},Mr {last}"), ["1"]),
        ("First name,Surname,Mother's surname\n" + make_rows("{first},{last},Mc{last}"), "12"),
        (
            "Sukunimi,Etunimi,Posti,Koe\nPisteet,,,20\n" + make_rows("{last},{first},{mail},{n}"),
            ["Etunimi", "Sukunimi"],
        ),
    ],
)
def test_unknown_or_ambiguous_headings_are_a_question(text, selectors):
    with pytest.raises(UncertainColumnsError):
        read_pasted(text).names()
    assert read_pasted(text).select_columns(selectors).names() == NAMES


@pytest.mark.parametrize(
    ("text", "row_number"),
    [
        ("Ονοματεπώνυμο\n" + make_rows("{first} {last}"), 1),
        ("Nome completo\n" + make_rows("{first} {last}"), 1),
        ("Class 9B\n" + make_rows("{first} {last}"), 1),
        (make_rows("{first} {last}") + "\nPrinted 5/1/2027", 5),
        ("Name;Mark\n" + make_rows("{first} {last};{n}") + "Σύνολο;15", 5),
        ("Name;Mark\n" + make_rows("{first} {last};{n}") + "Moyenne;5,0", 5),
        ("Name,Form,Mark\n" + make_rows("{first} {last},9B,{n}") + "Beste Note,,6", 5),
        ("Name,Email\n" + make_rows("{first} {last},{mail}") + "Exported by the office", 5),
        (TEAMS_HEADINGS + TEAMS_ROWS + "\n3. Activities\n" + TEAMS_HEADINGS + TEAMS_ROWS, 6),
        (
            "Surname,Forename,Email,Note\nDatum,,,ok\n" + make_rows("{last},{first},{mail},ok"),
            2,
        ),
        ("Name,House,Club,Mark\nDi East,,,9\n" + make_rows("{first} {last},Red,Chess,{n}"), 2),
        (make_rows("{first} {last}") + "Zo\ufffd East", 4),
    ],
)
def test_a_row_that_may_be_no_learner_is_a_question(text, row_number):
    with pytest.raises(UncertainRowsError) as caught:
        read_pasted(text).names()
    assert [entry.row_number for entry in caught.value.entries] == [row_number]
    assert read_pasted(text).names(decisions={row_number: False}) == NAMES
    assert len(read_pasted(text).names(decisions={row_number: True})) == 4


@pytest.mark.parametrize("surname", ["Last", "First", "Student", "Name", "Date", "Points", "Nom"])
@pytest.mark.parametrize("index", [1, 2])
def test_a_surname_is_not_a_heading(surname, index):
    names = [*NAMES[:index], f"Di {surname}", *NAMES[index:]]
    assert read_pasted("\n".join(names).replace(" ", "\t")).names([0, 1]) == names


def test_a_learner_with_one_name_and_an_address_is_kept():
    text = "First name,Last name,Email\nSukarno,,s@example.org\nAda,North,a@example.org"
    assert read_pasted(text).names() == ["Sukarno", "Ada North"]


def test_a_first_row_that_is_taken_for_a_heading_can_be_included():
    roster = read_pasted("Ada North\tabsent\nBen South\t7\nCy West\t8")
    assert roster.names([0], {1: True}) == NAMES


def test_headings_alone_are_no_names():
    assert read_pasted("Nombre;Primer apellido;Segundo apellido;Grupo").names() == []


def test_a_row_of_two_cells_is_not_two_learners():
    assert read_pasted("García López\tMaría José").names([1, 0]) == ["María José García López"]


FIRST_NAMES = ["Ada", "María José", "Seán", "Łukasz", "Иван", "花子", "Noor", "Jean-Luc", "Max"]
LAST_NAMES = ["North", "García López", "O'Neill", "van der Berg", "Петров", "山田", "Last", "Date"]
LANGUAGES = [
    ("First name", "Last name", "Name", "Total"),
    ("Vorname", "Nachname", "Name", "Summe"),
    ("Etunimi", "Sukunimi", "Nimi", "Yhteensä"),
    ("名", "姓", "名前", "合計"),
    ("Tên", "Họ", "Họ và tên", "Tổng cộng"),
]


def generate_roster(rng):
    """A table of two or more columns, its name columns' headings, and its names."""
    first, last, whole, total = rng.choice(LANGUAGES)
    pairs = rng.sample([(a, b) for a in FIRST_NAMES for b in LAST_NAMES], rng.randint(3, 30))
    names, marks = [" ".join(pair) for pair in pairs], [rng.randint(1, 99) for _ in pairs]
    selectors = rng.choice([[first, last], [whole]])
    name_cells = zip(*pairs, strict=True) if selectors[1:] else [names]
    columns = dict(zip(selectors, name_cells, strict=True)) | {"Quiz 1": marks}
    optional_columns = {
        "E-mail": [f"p{n}@example.org" for n in range(len(pairs))],
        "ID": range(1000, 1000 + len(pairs)),
        "Group": [rng.choice(["Red", "Blue"]) for _ in pairs],
    }
    columns |= {heading: cells for heading, cells in optional_columns.items() if rng.random() < 0.5}
    headings = rng.sample(list(columns), len(columns))
    rows = [headings, *zip(*(columns[heading] for heading in headings), strict=True)]
    if rng.random() < 0.5:
        summary = {selectors[-1]: total, "Quiz 1": sum(marks)}
        rows.insert(rng.choice([1, len(rows)]), [summary.get(each, "") for each in headings])
    text = io.StringIO()
    writer = csv.writer(text, delimiter=rng.choice(",;\t"), quoting=rng.choice([0, 1]))
    writer.writerows(rng.choice([[], [["Spring term"], []]]) + rows)
    return text.getvalue(), selectors, names


def check_generated_roster(rng):
    """Whether the roster was read without a question. Asserts that no answer is wrong."""
    text, selectors, names = generate_roster(rng)
    roster = read_pasted(text).select_columns(selectors)
    entries = roster.list_entries(roster.layout.columns)
    assert all(each.is_included == (each.name in names) for each in entries if each.is_certain)
    assert [entry.name for entry in entries if entry.name in names] == names
    try:
        assert read_pasted(text).names() == names
    except UncertainColumnsError, UncertainRowsError:
        return False
    return True


def test_generated_rosters_give_the_right_names_or_a_question():
    assert 50 < sum(check_generated_roster(random.Random(seed)) for seed in range(300)) < 250
