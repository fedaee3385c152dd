import jakarta.servlet.http.*;
import java.io.*;
import java.lang.management.ManagementFactory;
import java.net.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.sql.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;
import org.h2.jdbcx.JdbcConnectionPool;

/**
 * Serves a bank from Tomcat and H2 on loopback, to clients that know each right answer, and prints the memory in use
 * fifteen times. The clients run in this VM too. Arguments: the seconds to run, and the requests a second.
 */
public class Soak {
    static final int CLIENTS = 4, ACCOUNTS = 500, OPENING_BALANCE = 1000, SAMPLES = 15;
    static final AtomicLong answered = new AtomicLong();

    /** Each client has its own accounts. A transfer replaces the receiver's note, and answers with a statement. */
    public static class Bank extends HttpServlet {
        static final String STATEMENT = "select id, balance, note from account where client = ? and id between ? and ? order by id";

        @Override
        protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
            int[] numbers = Arrays.stream(request.getParameter("transfer").split(",")).mapToInt(Integer::parseInt).toArray();
            int client = numbers[0], from = numbers[1], to = numbers[2], amount = numbers[3];
            response.setContentType("text/plain; charset=UTF-8");
            try (Connection bank = ((JdbcConnectionPool) getServletContext().getAttribute("pool")).getConnection()) {
                bank.setAutoCommit(false);
                prepare(bank, "update account set balance = balance - ? where client = ? and id = ?", amount, client, from).execute();
                prepare(bank, "update account set balance = balance + ?, note = ? where client = ? and id = ?", amount,
                        request.getParameter("note"), client, to).execute();
                if (amount % 7 == 0) {
                    bank.rollback();
                } else {
                    bank.commit();
                }
                for (ResultSet rows = prepare(bank, STATEMENT, client, to - 20, to + 20).executeQuery(); rows.next();) {
                    response.getWriter().printf("%d %d %s\n", rows.getInt(1), rows.getLong(2), rows.getString(3));
                }
            } catch (SQLException e) {
                throw new IOException(e);
            }
        }

        static PreparedStatement prepare(Connection bank, String text, Object... values) throws SQLException {
            PreparedStatement statement = bank.prepareStatement(text);
            for (int i = 0; i < values.length; i++) {
                statement.setObject(i + 1, values[i]);
            }
            return statement;
        }
    }

    /** Gives the servlet a loader of its own, so that each deployment leaves classes to unload. */
    static class Deployment extends ClassLoader {
        HttpServlet servlet() throws IOException, ReflectiveOperationException {
            try (InputStream file = getResourceAsStream("Soak$Bank.class")) {
                byte[] bytes = file.readAllBytes();
                return (HttpServlet) defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
            }
        }
    }

    static Void runClient(int client, Tomcat tomcat, JdbcConnectionPool pool, long end, long interval) throws Exception {
        long[] balances = new long[ACCOUNTS];
        String[] notes = new String[ACCOUNTS];
        Arrays.fill(balances, OPENING_BALANCE);
        Random random = new Random(client);
        for (long due = System.nanoTime(); System.nanoTime() < end;) {
            Context context = deploy(tomcat, "/" + client, pool);
            URL url = URI.create("http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + "/" + client + "/bank").toURL();
            for (int i = 0; i < 300 && System.nanoTime() < end; i++, due += interval) {
                TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
                int from = random.nextInt(ACCOUNTS), to = random.nextInt(ACCOUNTS), amount = random.nextInt(100);
                String note = (Long.toHexString(random.nextLong()) + "a\u00e9\u20ac".charAt(i % 3)).repeat(1 + random.nextInt(8));
                if (amount % 7 != 0) {
                    balances[from] -= amount;
                    balances[to] += amount;
                    notes[to] = note;
                }
                StringBuilder expected = new StringBuilder();
                for (int id = Math.max(to - 20, 0); id <= Math.min(to + 20, ACCOUNTS - 1); id++) {
                    expected.append(id + " " + balances[id] + " " + notes[id] + "\n");
                }
                String answer = post(url, "transfer=" + client + "," + from + "," + to + "," + amount + "&note=" + URLEncoder.encode(note, "UTF-8"));
                if (!answer.contentEquals(expected)) {
                    throw new AssertionError("expected\n" + expected + "but got\n" + answer);
                }
                answered.incrementAndGet();
            }
            tomcat.getHost().removeChild(context);
        }
        return null;
    }

    @SuppressWarnings("deprecation")
    static synchronized Context deploy(Tomcat tomcat, String path, JdbcConnectionPool pool) throws Exception {
        Context context = tomcat.addContext(path, null);
        context.getServletContext().setAttribute("pool", pool);
        Tomcat.addServlet(context, "bank", new Deployment().servlet());
        context.addServletMappingDecoded("/bank", "bank");
        return context;
    }

    static String post(URL url, String form) throws IOException {
        URLConnection connection = url.openConnection(Proxy.NO_PROXY);
        connection.setReadTimeout(120_000);
        connection.setDoOutput(true);
        connection.setRequestProperty("Content-Type", "application/x-www-form-urlencoded; charset=UTF-8");
        connection.getOutputStream().write(form.getBytes(StandardCharsets.UTF_8));
        try (InputStream answer = connection.getInputStream()) {
            return new String(answer.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    static void sample() throws IOException {
        String resident = Files.readString(Path.of("/proc/self/status")).replaceAll("(?s).*VmRSS:\\s*(\\d+).*", "$1");
        long collections = ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(bean -> bean.getCollectionCount()).sum();
        System.gc();
        var memory = ManagementFactory.getMemoryMXBean();
        System.out.println("sample requests=" + answered + " collections=" + collections + " resident=" + resident + " heap="
            + memory.getHeapMemoryUsage().getUsed() / 1024 + " other=" + memory.getNonHeapMemoryUsage().getUsed() / 1024);
    }

    public static void main(String[] args) throws Exception {
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            System.exit(1);
        });
        java.util.logging.Logger.getLogger("").setLevel(java.util.logging.Level.SEVERE);
        JdbcConnectionPool pool = JdbcConnectionPool.create("jdbc:h2:mem:bank;DB_CLOSE_DELAY=-1;LOCK_TIMEOUT=60000", "", "");
        try (Connection bank = pool.getConnection()) {
            Bank.prepare(bank, "create table account(client int, id int, balance bigint, note varchar, primary key(client, id))").execute();
            Bank.prepare(bank, "insert into account select x / %d, mod(x, %1$d), %d, null from system_range(0, %d)"
                .formatted(ACCOUNTS, OPENING_BALANCE, CLIENTS * ACCOUNTS - 1)).execute();
        }
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(".");
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        tomcat.start();

        long start = System.nanoTime(), duration = TimeUnit.SECONDS.toNanos(Long.parseLong(args[0]));
        long interval = TimeUnit.SECONDS.toNanos(CLIENTS) / Long.parseLong(args[1]);
        CompletionService<Void> clients = new ExecutorCompletionService<>(Executors.newCachedThreadPool());
        for (int number = 0; number < CLIENTS; number++) {
            int client = number;
            clients.submit(() -> runClient(client, tomcat, pool, start + duration, interval));
        }
        for (int i = 1; i <= SAMPLES; i++) {
            TimeUnit.NANOSECONDS.sleep(start + duration * i / (SAMPLES + 1) - System.nanoTime());
            sample();
        }
        for (int i = 0; i < CLIENTS; i++) {
            clients.take().get();
        }
        System.out.println("all " + answered + " answers were right");
        System.exit(0);
    }
}
