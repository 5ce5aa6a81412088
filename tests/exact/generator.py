"""Random level expressions, biased towards those that float64 gets wrong."""

import random

MAX_CHARACTERS = 500
VECTOR_LENGTH = 3

# In a template, S is a new scalar expression, V a vector, N a small integer and T a tiny number.
# Z is 0, but not in float64.
# X and U are a scalar and a vector that are the same wherever they occur in the template.
SCALAR_TEMPLATES = [
    *("S + S", "S - S", "S * S", "S / S", "S % S", "S ** N", "S ** -N", "abs(S) ** S", "-S"),
    *("abs(S)", "sqrt(abs(S))", "exp(S)", "log(abs(S))", "log10(abs(S))", "floor(S)", "tanh(S)"),
    *("sigmoid(S)", "sin(S)", "cos(S)", "arccos(cos(S))", "relu(S)", "gelu(S)"),
    *("maximum(S, S)", "minimum(S, S)", "where(S > S, S, S)"),
    *("S == S", "S != S", "S < S", "S <= S", "S > S", "S >= S", "S == 0", "S > 0"),
    *("sum(V)", "product(V)", "max(V)", "min(V)", "argmax(V)", "mean(V)", "variance(V)", "V[1]"),
    *("dot(V, V)", "V @ V", "length(V)", "distance(V, V)", "cosine(V, V)", "angle(V, V)"),
    *("(X + S) - X", "(X + T) - X", "X + T > X", "X + T == X", "X / N * N == X", "floor(X - T)"),
    *("(1 + T) ** N - 1", "sqrt(abs(X)) ** 2 - abs(X)", "exp(T) - 1", "log(1 + T)", "1 - cos(T)"),
    *("0.1 + 0.2 - 0.3", "N / 10 % 0.2", "floor(N / 10 / 0.1)", "sin(N * pi)", "cos(N * pi / 2)"),
    *("(N ** (N * 7)) % N", "N ** 40 + N - N ** 40", "log(0.01 ** (N * 40))", "1 - tanh(N * 9)"),
    *("exp(N + 705) / (exp(N + 705) + exp(709))", "angle(U, U * N)", "sum(softmax(V)) == 1"),
    *("dot(U, [1, -1, 0]) + U[1] - U[0]", "mean(layer_norm(V))", "log(softmax(V)[0])"),
    *("Z", "Z - T", "abs(Z) > T", "Z ** 2 > 0", "minimum(abs(Z), T)", "relu(T - abs(Z))", "Z / T"),
    *(
        "variance([X, X + Z, X]) > 0",
        "argmax([X, X + Z, X + T])",
        "tanh(abs(Z) / T)",
        "Z / Z",
        "exp(-N * 200) > 0",
        "exp(-800) * 1e300 * 1e50 + S",
        "softmax([S, -750, 9])[1] / T ** 9",
    ),
]
ZERO_TEMPLATES = [
    *(
        "0.1 + 0.2 - 0.3",
        "N * 0.1 % 0.1",
        "sqrt(2) ** 2 - 2",
        "sin(N * pi)",
        "X * 0.7 / 7 - X / 10",
    ),
    *("dot([0.1, 0.2, -0.3], [X, X, X])", "log(exp(0.3)) - 0.3", "1 / 49 * 49 - 1"),
]
VECTOR_TEMPLATES = [
    *("[S, S, S]", "[X, X + T, S]", "V + V", "V * V", "V - S", "V * S", "V / S", "V ** 2", "V > S"),
    *("softmax(V)", "softmax(V, S)", "layer_norm(V)", "normalize(V)", "relu(V)", "gelu(V)"),
    *("U - mean(U)", "top_k(abs(V), 2)", "exp(U) / sum(exp(U))", "V % N"),
]


class ExpressionGenerator:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def generate_expression(self):
        generate = self.generate_vector if self.random.random() < 0.2 else self.generate_scalar
        expression = generate(self.random.choice([1, 2, 2, 3]))
        return expression if len(expression) <= MAX_CHARACTERS else self.generate_expression()

    def generate_scalar(self, depth):
        return self.fill_template(SCALAR_TEMPLATES, depth) if depth > 0 else self.generate_literal()

    def generate_vector(self, depth):
        if depth > 0:
            return self.fill_template(VECTOR_TEMPLATES, depth)
        return f"[{', '.join(self.generate_literal() for _ in range(VECTOR_LENGTH))}]"

    def generate_literal(self):
        draw = self.random.randint
        literals = {
            str(draw(0, 9)): 30,
            f"{draw(1, 99) / 10}": 25,
            f"{draw(1, 999) / 1000}": 10,
            str(draw(690, 760)): 5,
            f"{draw(1, 99)}e{draw(-25, 25)}": 10,
            f"{draw(1, 9)}e{draw(-320, 300)}": 3,
            str(2**53 + draw(-2, 9)): 3,
            f"1.{'0' * draw(8, 20)}{draw(1, 9)}": 4,
            self.random.choice(["pi", "e"]): 2,
        }
        [literal] = self.random.choices(list(literals), list(literals.values()))
        return f"(-{literal})" if self.random.random() < 0.25 else literal

    def fill_template(self, templates, depth):
        def draw_depth():
            return depth - self.random.choice([1, 1, 2])

        template = self.random.choice(templates)
        scalar = self.generate_scalar(draw_depth()) if "X" in template else ""
        vector = self.generate_vector(draw_depth()) if "U" in template else ""
        fillers = {
            "S": lambda: self.generate_scalar(draw_depth()),
            "V": lambda: self.generate_vector(draw_depth()),
            "N": lambda: str(self.random.randint(2, 9)),
            "T": lambda: f"{self.random.randint(1, 9)}e-{self.random.randint(5, 40)}",
            "Z": lambda: self.fill_template(ZERO_TEMPLATES, 1),
            "X": lambda: scalar,
            "U": lambda: vector,
        }
        return f"({''.join(fillers[c]() if c in fillers else c for c in template)})"
