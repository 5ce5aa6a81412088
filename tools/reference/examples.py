"""An example for each view and function. The reference runs every one of them."""

GIVEN = {
    "a": [3, 4],
    "b": [2, -1],
    "scores": [2, 0, 1],
    "shares": [0.5, 0.3, 0.2],
    "M": [[1, 2], [3, 5]],
    "W": [[1, -1], [0, 2]],
}

FUNCTIONS = [
    *("abs(b)", "sqrt(16)", "exp(1)", "log(20)", "log10(1000)", "tanh(1)", "floor(2.7)"),
    *("sin(pi / 6)", "cos(pi)", "arccos(0.5)", "maximum(b, 1)", "minimum(b, 1)"),
    *("where(b > 0, a, 0)", "transpose(M)", "column(a)", "sum(M)", "product(shares)", "max(M)"),
    *("min(scores)", "argmax(scores)", "argmin(scores)", "all(b > 0)", "any(b > 0)", "mean(a)"),
    *("variance(scores)", "softmax(scores)", "dot(a, b)", "length(a)", "normalize(a)"),
    *("cosine(a, b)", "angle(a, b)", "causal_mask(M)", "relu(b)", "gelu(b)", "sigmoid(b)"),
    *("layer_norm(scores)", "dense_params([3, 4, 2])", "block_params(8)"),
    *("model_params(100, 16, 8, 2)", "top_k(shares, 2)", "top_p(shares, 0.7)"),
    *("descend(a, b, 0.5)", "arange(4)", "flatten(M)", "join(a, b)", "linspace(0, 1, 3)"),
    *("dense_weights([3, 4, 2])", "distance(a, b)", "attention_scores(M, W)"),
    *("attention(W, M, W)", "causal_attention(W, M, W)", "feed_forward(b, W, M)", "surprise(0.25)"),
    *("nth(1, 'cat', 'dog')", "count(scores)", "mentions('a cat, a hat', 'a')"),
    *("merged('banana', 'a+n')", "commonest_merges('banana', 1)"),
]

# Their results depend on trained weights, and so are not printed.
MODEL_FUNCTIONS = [
    *("tokens('Once there was')", "spell([40, 41])", "read('voice', 'Once there was a')"),
    *("chance(reading, 'dog')", "guesses(reading, 3)", "write(reading, 5)"),
    *("pattern(reading, 1, 2)", "looking_back(reading, 1)", "chance_by_block(reading, 'dog')"),
    *("guess_by_block(reading)", "embedding('voice', 'dog')"),
    "nearest('voice', embedding('voice', 'dog'), 3, 'dog')",
]
READING = {"reading": "read('voice', 'Once there was a')"}

# For the slips that cannot be made in any of the examples above.
SLIP_SITES = [
    *("dot(b, -a)", "dot(b, b)", "softmax(scores, 2)", "softmax(M)", "softmax(causal_mask(M))"),
    *("M @ W", "M @ a", "a @ M + b", "layer_norm([scores, shares])", "attention(M, W, M)"),
    *("b + feed_forward(layer_norm(b), W, M)", "a - 0.5 * b", "shares[0] * shares[1]"),
]

_PETS = {"rows": ["cat", "fish"], "columns": ["furry", "swims"], "value": [[2, -1], [-1, 2]]}
_WISH = {"columns": ["furry", "swims"], "value": [1, 0.5]}
_LOOK = {"columns": ["the", "cat", "sat"], "value": [0.1, 0.7, 0.2]}

# For each type of view: the givens that it needs, and its own keys.
VIEWS = {
    "vectors": (
        {"pets": _PETS, "wish": _WISH},
        {"of": ["pets", "wish"], "angle": ["wish", "pets['cat']"]},
    ),
    "features": ({"pets": _PETS}, {"of": "pets", "ends": [["bald", "furry"], ["sinks", "swims"]]}),
    "bars": ({"look": _LOOK}, {"of": "look", "target": "[0.2, 0.5, 0.3]"}),
    "matrix": ({"pets": _PETS}, {"of": ["pets", "pets @ pets.T"], "row": "fish"}),
    "heatmap": ({"pets": _PETS}, {"of": "softmax(pets @ pets.T)"}),
    "arcs": ({"look": _LOOK}, {"of": "look", "from": "it"}),
    "blend": ({"pets": _PETS, "mix": [0.75, 0.25]}, {"of": ["mix", "pets", "mix @ pets"]}),
    "network": ({"layers": [3, 4, 2]}, {"of": "layers"}),
    "curve": (
        {"x": 1},
        {"of": ["linspace(-3, 3, 61)", "relu(linspace(-3, 3, 61))"], "x": "x", "y": "relu(x)"},
    ),
    "surface": (
        {"line": [-2, -1, 0, 1, 2]},
        {"of": "line ** 2 + column(line) ** 2", "box": [-2, 2, -2, 2], "points": "[[1, 1]]"},
    ),
    "paint": ({"scores": [2, 1, 0]}, {"of": "softmax(scores)"}),
    "tokens": ({"phrase": {"text": "banana"}}, {"of": "merged(phrase, 'a+n')"}),
    "story": (
        {"opening": {"text": "Once there was a"}},
        {"of": ["opening", "write(read('voice', opening), 8)"], "mark": ["dog"]},
    ),
    "numbers": ({"arrow": [3, 4]}, {"of": ["length(arrow)", "sum(arrow)"]}),
}
