import org.mozilla.javascript.Context;
import org.mozilla.javascript.Function;
import org.mozilla.javascript.Scriptable;

public class Workload {
    private static final String SCRIPT = """
            function Node(key) { this.key = key; this.left = this.right = null; }
            function insert(node, key) {
                if (!node) return new Node(key);
                if (key < node.key) node.left = insert(node.left, key); else node.right = insert(node.right, key);
                return node;
            }
            function depth(node) { return node ? 1 + Math.max(depth(node.left), depth(node.right)) : 0; }
            function work(count) {
                var seed = 1, root = null, words = {}, list = [];
                for (var i = 0; i < count; i++) {
                    seed = (seed * 16807) % 2147483647;
                    root = insert(root, seed);
                    var word = (seed % 997).toString(36).replace(/[0-4]/g, '_');
                    words[word] = (words[word] || 0) + 1;
                    list.push({ word: word, value: seed % 1000 });
                }
                list.sort(function (a, b) { return a.value - b.value; });
                var text = JSON.stringify(list.filter(function (item) { return item.value % 3 == 0; }));
                return depth(root) + '/' + Object.keys(words).length + '/' + JSON.parse(text).length;
            }
            """;

    public static void main(String[] args) throws Exception {
        Harness harness = new Harness(args);
        int count = harness.size(500, 15_000);
        try (Context context = Context.enter()) {
            Function compiled = load(context, 9);
            Function interpreted = load(context, -1);
            harness.run(() -> call(context, compiled, 2 * count) + " " + call(context, interpreted, count));
        }
    }

    private static Function load(Context context, int optimizationLevel) {
        context.setOptimizationLevel(optimizationLevel);
        Scriptable scope = context.initStandardObjects();
        context.evaluateString(scope, SCRIPT, "work.js", 1, null);
        return (Function) scope.get("work", scope);
    }

    private static String call(Context context, Function work, int count) {
        Scriptable scope = work.getParentScope();
        return Context.toString(work.call(context, scope, scope, new Object[] {count}));
    }
}
