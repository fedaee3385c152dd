// Generates arithmetic expressions, parses them to trees, and checks the trees' values against eval.
const random = new java.util.Random(7);
const operators = {'+': (a, b) => a + b, '-': (a, b) => a - b, '*': (a, b) => a * b, '%': (a, b) => a % b};
const signs = Object.keys(operators);

function generate(depth) {
    if (depth < 1) return String(1 + random.nextInt(99));
    return '(' + generate(depth - 1) + ' ' + signs[random.nextInt(4)] + ' ' + generate(random.nextInt(depth)) + ')';
}

function* tokens(text) {
    for (let token of text.match(/\d+|\S/g)) yield token;
}

function parse(stream) {
    const token = stream.next().value;
    if (token !== '(') return Number(token);
    const node = {left: parse(stream), sign: stream.next().value, right: parse(stream)};
    stream.next();
    return node;
}

function evaluate(node) {
    if (typeof node === 'number') return node;
    const value = operators[node.sign](evaluate(node.left), evaluate(node.right));
    if (Number.isNaN(value)) throw new RangeError('remainder by zero');
    return value;
}

const byDigits = new java.util.TreeMap();
let errors = 0;
for (let i = 0; i < 1500; i++) {
    let text = generate(6);
    try {
        let value = evaluate(JSON.parse(JSON.stringify(parse(tokens(text)))));
        if (value !== eval(text)) throw new Error('wrong value for ' + text);
        byDigits.merge(String(Math.abs(value)).length, 1, (a, b) => a + b);
    } catch (error) {
        if (!(error instanceof RangeError)) throw error;
        errors++;
    }
}
print(byDigits, errors);
