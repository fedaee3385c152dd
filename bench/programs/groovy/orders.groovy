// Makes orders, sums them in several ways, and sends the sums through JSON, XML and a template.
import groovy.json.JsonOutput
import groovy.json.JsonSlurper
import groovy.text.SimpleTemplateEngine
import groovy.transform.Canonical
import groovy.transform.CompileStatic
import groovy.transform.Memoized
import groovy.xml.MarkupBuilder

trait Priced {
    BigDecimal getTotal() { price * quantity }
}

@Canonical
class Order implements Priced {
    String town
    BigDecimal price
    int quantity

    def methodMissing(String name, arguments) { name - 'isFrom' == town }
}

class Sums {
    @Memoized
    static BigInteger ways(int n) { n < 2 ? 1G : ways(n - 1) + ways(n - 2) }

    @CompileStatic
    static int primesBelow(int limit) { (2..<limit).count { int n -> BigInteger.valueOf(n).isProbablePrime(20) } as int }
}

Integer.metaClass.getCents = { -> delegate / 100 }
def random = new Random(3)
def towns = ['Oslo', 'Lima', 'Pune', 'Graz']
def orders = (1..20000).collect { new Order(towns[random.nextInt(4)], random.nextInt(9999).cents, 1 + it % 7) }
def sums = orders.groupBy { it.town }.collectEntries { town, own -> [town, own*.total.sum()] }.sort()

def xml = new StringWriter()
new MarkupBuilder(xml).towns {
    new JsonSlurper().parseText(JsonOutput.toJson(sums)).sort().each { name, sum -> town(name: name, sum) }
}
println xml
println new XmlSlurper().parseText(xml.toString()).town.collect { it.text() as BigDecimal }.max()
println new SimpleTemplateEngine().createTemplate('$count from Lima, $ways ways, $primes primes').make(
        count: orders.count { it.isFromLima() }, ways: Sums.ways(60), primes: Sums.primesBelow(5000))
println((1..30).collect { new GroovyShell().evaluate("(1..$it).inject(1G) { a, b -> a * b }") }.sum())
