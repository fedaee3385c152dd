import groovy.lang.GroovyShell;
import groovy.lang.Script;

public class Workload {
    private static final String SCRIPT = """
            class Order { int id; String customer; List lines = []
                def total() { lines.sum { it.price * it.count } } }
            def work(count) {
                def random = new Random(7)
                def orders = (1..count).collect { id ->
                    def order = new Order(id: id, customer: "c${random.nextInt(50)}")
                    (1 + random.nextInt(5)).times { order.lines << [price: random.nextInt(900), count: it + 1] }
                    order
                }
                def totals = orders.groupBy { it.customer }.collectEntries { name, own -> [name, own*.total().sum()] }
                def best = totals.sort { a, b -> b.value <=> a.value ?: a.key <=> b.key }.take(5)
                "even=${orders.findAll { it.total() % 2 == 0 }.size()} best=${best.keySet().join(',')}".toString()
            }
            """;

    public static void main(String[] args) throws Exception {
        Harness harness = new Harness(args);
        Script script = new GroovyShell().parse(SCRIPT);
        harness.run(() -> (String) script.invokeMethod("work", harness.size(500, 40_000)));
    }
}
