"""Seeded Java programs for comparing the compiler with the interpreter. Driver.java runs them.

A program is a list of statements, so that a failing one can be reduced by leaving statements out.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field

CONSTANTS = {
    "int": "0 1 -1 2 3 4 5 7 8 10 16 31 32 33 -8 127 128 255 -128 1000 65535 65536 0x7fffffff 0x80000000 0x40000000",
    "long": "0L 1L -1L 2L 3L 7L 10L 64L -16L 0x7fffffffL 0x80000000L 0xffffffffL 0x100000000L 1000000007L"
    " Long.MAX_VALUE Long.MIN_VALUE",
    "float": "0f -0f 1f -1f 2f 0.5f 3f 1e30f 16777217f 2147483648f Float.NaN Float.MIN_VALUE Float.NEGATIVE_INFINITY",
    "double": "0d -0d 1d -1d 2d 0.1 4d 1e300 9.3e18 -2147483649d Double.NaN Double.MIN_VALUE Double.POSITIVE_INFINITY",
}
ARRAYS = {"int": ["ia", "ib", "ba", "ca", "sa"], "long": ["la"], "float": ["fa"], "double": ["da"]}
NARROW_TYPES = {"ba": "byte", "ca": "char", "sa": "short", ".b": "byte", ".c": "char"}
FIELDS = {"int": ["i", "i", "b", "c", "v"], "long": ["l"], "float": ["f"], "double": ["d"]}
# Each {kind} becomes an expression of that kind. Nothing here may reveal the bits of a NaN.
FORMS = {
    "int": "{int} << {int};{int} >> {int};{int} >>> {int};(byte) {int};(char) {int};(short) {int};~{int};(int) {long};"
    "(int) ({long} >> 32);(int) {float};(int) {double};Long.compare({long}, {long});Float.compare({float}, {float});"
    "Integer.compareUnsigned({int}, {int});Integer.bitCount({int});Integer.numberOfLeadingZeros({int});"
    "Long.numberOfTrailingZeros({long});Integer.rotateLeft({int}, {int});Integer.reverseBytes({int});"
    "Float.floatToIntBits({float});Math.round({float});Math.floorMod({int}, {int});{array}.length;{shape}.area({int});"
    "text.charAt({index});text.indexOf({int});{box}.id();(int) Integer.valueOf({int});"
    "Integer.compare({int}, {int});Integer.signum({int});Long.bitCount({long});Integer.divideUnsigned({int}, {int} | 1)",
    "long": "{long} << {int};{long} >> {int};{long} >>> {int};~{long};(long) {int};{int} & 0xffffffffL;(long) {double};"
    "(long) {float};Math.multiplyHigh({long}, {long});Long.rotateRight({long}, {int});Long.reverseBytes({long});"
    "Double.doubleToLongBits({double});Math.round({double});(long) {int} * {int};{shape}.mix({long}, {double}, {box})",
    "float": "(float) {int};(float) {long};(float) {double};Math.signum({float})",
    "double": "(double) {int};(double) {long};(double) {float};Math.sqrt({double});Math.floor({double});"
    "Math.ceil({double});Math.rint({double});Math.fma({double}, {double}, {double})",
    "boolean": "{int} < {int};{int} >= {int};{int} == {int};{int} != {int};{int} > {int};{long} <= {long};"
    "{long} == {long};{float} < {float};{float} != {float};{double} >= {double};!({double} > {double});"
    "{double} == {double};({int} & {int}) == 0;{box} == {box};{box} == null;{shape} instanceof Square;"
    "{shape} instanceof Cube;{boolean} && {boolean};{boolean} || {boolean};{boolean} ^ {boolean};rare;rare;!rare",
    "box": "new Box({int});new Box({int}, {box});new Box({int}, {box});new Crate({long});{box}.next;boxes[{index}];"
    "{boolean} ? {box} : {box};(Box) (Object) ({boolean} ? {box} : rare ? {shape} : {box})",
    "shape": "new Square({int});new Cube({int});{boolean} ? {shape} : {shape};(Shape) x -> x * 3",
    "array": "new int[{int} & 7];new int[]{{{int}, {int}, {int}, {int}}};{array}.clone();{boolean} ? {array} : {array}",
}
CHECKED = ["Math.addExact({k}, {k})", "Math.subtractExact({k}, {k})", "Math.multiplyExact({k}, {k})", "{k} / {k}"]
EXCEPTIONS = ["RuntimeException"] * 3 + ["ArithmeticException", "IndexOutOfBoundsException", "NullPointerException"]
PARAMETERS = "int i0, int i1, long l0, float f0, double d0, Box b0, Shape s0, boolean rare"
PROLOGUE = (
    "int i2 = i0 + 1, i3 = 5; long l1 = i1; float f1 = 2; double d1 = 0.5; Box b1 = new Box(i1); Shape s1 = s0;"
    " int[] ia = in.ia, ib = in.ib; byte[] ba = in.ba; char[] ca = in.ca; short[] sa = in.sa; long[] la = in.la;"
    " float[] fa = in.fa; double[] da = in.da; Box[] boxes = in.boxes; String text = in.text;"
)
VARIABLES = {"int": "i0 i1 i2 i3", "long": "l0 l1", "float": "f0 f1", "double": "d0 d1", "box": "b0 b1 b1"}
VARIABLES |= {"shape": "s0 s1", "array": "ia ib", "boolean": "rare"}


@dataclass
class Statement:
    head: str
    body: list["Statement"] = field(default_factory=list)
    tail: str = ""
    is_left_out: bool = False

    def lines(self, indent: str) -> Iterator[str]:
        if not self.is_left_out:
            yield indent + self.head
            for statement in self.body:
                yield from statement.lines(indent + "    ")
            if self.tail:
                yield indent + self.tail

    def descendants(self) -> Iterator["Statement"]:
        for statement in self.body:
            if not statement.is_left_out:
                yield statement
                yield from statement.descendants()


class Program:
    def __init__(self, seed: int) -> None:
        self.seed, self.random = seed, random.Random(seed)
        self.counters: list[str] = []
        self.names = 0
        # Programs differ in what they stress, since a mix of everything hides most optimisations from the compiler.
        self.kinds = self.random.choice([["int"], ["int", "long"], ["int", "double"], ["int", *CONSTANTS]])
        self.objects = self.random.choice([0, 0.1, 0.4])
        self.methods: list[Statement] = []
        for number in range(self.random.randint(1, 3)):
            body = [self.statement(3) for _ in range(self.random.randint(2, 4 + number))]
            result = "return Driver.mix(i0, i1, i2, i3, l0, l1, f0, f1, d0, d1) + (b1 == null ? 0 : b1.i + b1.l); }"
            self.methods.append(
                Statement(f"static long m{number}({PARAMETERS}, Inputs in) {{ {PROLOGUE}", body, result)
            )

    def source(self, name: str) -> str:
        call = f"m{len(self.methods) - 1}(in.i0, in.i1, in.l0, in.f0, in.d0, in.b0, in.s0, in.rare, in)"
        lines = [line for method in self.methods for line in method.lines("    ")]
        run = f"    public long run(Inputs in) {{ return {call}; }}"
        return "\n".join([f"final class {name} implements Driver.Program {{", *lines, run, "}", ""])

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, words: str, separator: str = " ") -> str:
        return self.random.choice(words.split(separator))

    def fill(self, form: str, depth: int) -> str:
        program = self

        class Holes(dict[str, str]):
            def __missing__(self, kind: str) -> str:
                return program.expression(kind, depth)

        return form.format_map(Holes())

    def index(self, depth: int) -> str:
        if self.counters and self.chance(0.8):
            return self.random.choice(self.counters) + self.pick(";;;;;; + 1; - 1; + 2; >> 1; + (i1 & 3)", ";")
        return self.pick("0 1 2 3") if self.chance(0.4) else self.fill(self.pick("{int} & 3;{int} & 15;i0", ";"), depth)

    def place(self, kind: str, depth: int) -> str:
        if self.chance(0.6 if self.counters else 0.15):
            return f"{self.random.choice(ARRAYS[kind])}[{self.index(depth)}]"
        if self.chance(self.objects + 0.05):
            return f"{self.pick('b0 b1 b1 b1.next Driver.shared')}.{self.random.choice(FIELDS[kind])}"
        return self.pick(VARIABLES[kind])

    def number(self, kind: str, depth: int) -> str:
        is_integral = kind in ("int", "long")
        if depth <= 0 or self.chance(0.2):
            if self.chance(0.3):
                return self.pick(CONSTANTS[kind])
            use_counter = kind == "int" and self.counters and self.chance(0.25)
            return self.random.choice(self.counters) if use_counter else self.place(kind, depth - 1)
        if self.chance(0.25):
            form = self.pick(FORMS[kind], ";")
        elif is_integral and self.chance(0.03):
            form = self.random.choice(CHECKED)
        elif self.chance(0.15):
            form = self.pick("Math.min({k}, {k});Math.max({k}, {k});Math.abs({k});-{k};{boolean} ? {k} : {k}", ";")
        elif self.chance(0.12):
            divisor = self.pick(CONSTANTS[kind]) if self.chance(0.7) else "({k} | 1)" if is_integral else "{k}"
            form = f"{{k}} {self.pick('/ %')} {divisor}"
        else:
            form = f"{{k}} {self.pick('+ + - * & | ^' if is_integral else '+ - * /')} {{k}}"
        return self.fill(form.replace("{k}", f"{{{kind}}}"), depth - 1)

    def expression(self, kind: str, depth: int) -> str:
        if kind == "index":
            return self.index(depth)
        if kind in CONSTANTS:
            return f"({self.number(kind, depth)})"
        if depth < 0 or (kind != "boolean" and self.chance(0.6)):
            return self.pick(VARIABLES[kind])
        return f"({self.fill(self.pick(FORMS[kind], ';'), depth - 1)})"

    def assignment(self) -> Statement:
        kind = self.random.choice(self.kinds)
        place, value = self.place(kind, 1), self.expression(kind, self.random.randint(1, 3))
        if self.chance(0.5):
            return Statement(f"{place} {self.pick('+ + - * ^ | &' if kind in ('int', 'long') else '+ - *')}= {value};")
        narrow = NARROW_TYPES.get(place[:2]) or NARROW_TYPES.get(place[-2:])
        return Statement(f"{place} = {f'({narrow}) ' if narrow else ''}{value};")

    def effect(self) -> Statement:
        forms = [
            *["b1 = {box};", "b0 = {box};", "b1.next = {box};", "s1 = {shape};", "ib = {array};"] * 2,
            "if ({boolean}) Driver.shared = {box};",
            "boxes[{index}] = {box};",
            "if ({boolean}) throw new IllegalStateException();",
            "if ({boolean}) return {long};",
            "System.arraycopy({array}, {index}, {array}, {index}, {int} & 3);",
            "java.util.Arrays.fill(ba, {index}, ba.length, (byte) {int});",
            "{{ int t = i0; i0 = i1; i1 = i2; i2 = t; }}",
            "{{ Box t = b0; b0 = b1; b1 = t; }}",
        ]
        if self.methods:
            call = f"l1 += m{self.random.randrange(len(self.methods))}"
            forms += [call + "({int}, {int}, {long}, {float}, {double}, {box}, {shape}, rare, in);"] * (
                0 if len(self.counters) > 1 else 6
            )
        if self.counters:
            forms += ["if ({boolean}) break;", "if ({boolean}) continue;"] * 2
        return Statement(self.fill(self.random.choice(forms), 1))

    def block(self, depth: int) -> list[Statement]:
        return [self.statement(depth - 1) for _ in range(self.random.randint(1, 3))]

    def lane(self, array: str, counter: str, depth: int) -> str:
        """An expression that does the same to each element, as the vectoriser likes."""
        kind = next(kind for kind, arrays in ARRAYS.items() if array in arrays)
        if depth == 0 or self.chance(0.2):
            element = (
                f"{self.pick('ia ib') if array[0] == 'i' else array}[{counter}{self.pick(';;;;;; + 1; + 2; - 1', ';')}]"
            )
            return element if self.chance(0.7) else self.pick(f"{CONSTANTS[kind]} {VARIABLES[kind]} {counter}")
        left, right = self.lane(array, counter, depth - 1), self.lane(array, counter, depth - 1)
        if self.chance(0.15):
            return self.pick(f"Math.min({left}, {right});Math.max({left}, {right});Math.abs({left});(-({left}))", ";")
        if kind in ("int", "long") and self.chance(0.2):
            return f"({left} {self.pick('<< >> >>>')} {self.pick('1 3 8 17 33 i1')})"
        return f"({left} {self.pick('+ - * & | ^' if kind in ('int', 'long') else '+ - * /')} {right})"

    def vector_loop(self) -> Statement:
        self.names += 1
        k, kind = f"k{self.names}", self.random.choice(self.kinds)
        array, body = self.random.choice(ARRAYS[kind]), []
        for _ in range(self.random.randint(1, 2)):
            value = self.lane(array, k, self.random.randint(0, 2))
            if self.chance(0.3):
                body.append(
                    Statement(
                        f"{self.pick(VARIABLES[kind])} {self.pick('+ + ^ |' if kind == 'int' else '+')}= {value};"
                    )
                )
            else:
                cast = NARROW_TYPES.get(array, kind)
                body.append(Statement(f"{array}[{k}{self.pick(';;; + 1', ';')}] = ({cast}) ({value});"))
        return Statement(
            f"for (int {k} = {self.pick('1 1 2 (i1&3)')}; {k} < {self.pick('in.n 37')}; {k}++) {{", body, "}"
        )

    def loop(self, depth: int) -> Statement:
        if not self.counters and self.chance(0.3):
            return self.vector_loop()
        self.names += 1
        k = f"k{self.names}"
        is_outer = not self.counters
        limit = self.pick("in.n;ia.length;ba.length - 2;18;(i0 & 31);in.n - 2" if is_outer else "3;(i1 & 3);5", ";")
        step = self.pick("1 1 1 1 2 3")
        head = self.pick(
            f"int {k} = {self.pick('0 0 1 (i1&3)')}; {k} {self.pick('< < < <=')} {limit}; {k} += {step}|" * 4
            + f"int {k} = {limit} - 1; {k} {self.pick('> >=')} 0; {k} -= {step}|" * 2
            + f"long {k} = 0; {k} < {limit}; {k} += {step}|int {k} = {limit} & 31; {k} != 0; {k}--|"
            + f"int {k} = 0x7ffffffa; {k} > 0; {k} += {step}",
            "|",
        )
        self.counters.append(f"({k} & 15)" if "0x7ff" in head else f"((int) {k})" if head[0] == "l" else k)
        body = [self.assignment() for _ in range(self.random.randint(1, 2))] if self.chance(0.4) else self.block(depth)
        self.counters.pop()
        return Statement(f"for ({head}) {{", body, "}")

    def statement(self, depth: int) -> Statement:
        if depth == 0 or self.chance(0.45):
            return self.effect() if self.chance(self.objects + 0.1) else self.assignment()
        choice = self.random.randrange(10)
        if choice < 4 and len(self.counters) < 2:
            return self.loop(depth)
        if choice < 7:
            otherwise = f"}} else {{ {self.assignment().head} }}" if self.chance(0.5) else "}"
            return Statement(self.fill("if ({boolean}) {{", 2), self.block(depth), otherwise)
        if choice == 7:
            keys = self.random.sample(self.random.choice([range(6), [-1, 0, 3, 100, 1 << 20, -(1 << 31)]]), 4)
            cases = [
                Statement(f"case {key}: {{", self.block(depth - 1 or 1), self.pick("}|} break;", "|")) for key in keys
            ]
            return Statement(self.fill("switch ((int) {int}) {{", 1), cases, "}")
        if choice == 8 and self.objects:
            return Statement(self.fill("synchronized ({box}) {{", 0), self.block(depth), "}")
        ending = "finally" if self.chance(0.2) else f"catch ({self.random.choice(EXCEPTIONS)} e)"
        return Statement("try {", self.block(depth), f"}} {ending} {{ {self.assignment().head} }}")
