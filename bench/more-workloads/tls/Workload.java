import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Random;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManagerFactory;

public class Workload {
    private static final String PASSWORD = "throwaway";

    public static void main(String[] args) throws Exception {
        Harness harness = new Harness(args);
        SSLContext context = context();
        byte[] message = new byte[harness.size(50_000, 2_000_000)];
        new Random(13).nextBytes(message);
        harness.run(() -> {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            for (int i = harness.size(2, 20); i > 0; i--) {
                send(context, ByteBuffer.wrap(message), digest);
            }
            return "digest=" + HexFormat.of().formatHex(digest.digest(), 0, 8);
        });
    }

    private static SSLContext context() throws Exception {
        try (Harness.Scratch scratch = new Harness.Scratch()) {
            Path file = scratch.path().resolve("keys.p12");
            Process keytool = new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin/keytool").toString(),
                    "-genkeypair", "-keyalg", "EC", "-groupname", "secp256r1", "-dname", "CN=localhost",
                    "-keystore", file.toString(), "-storepass", PASSWORD).start();
            Harness.check(keytool.waitFor() == 0, "keytool failed");
            KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
            KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
            keys.init(store, PASSWORD.toCharArray());
            TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLSv1.3");
            context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
            return context;
        }
    }

    private static void send(SSLContext context, ByteBuffer message, MessageDigest received) throws Exception {
        SSLEngine client = context.createSSLEngine();
        SSLEngine server = context.createSSLEngine();
        client.setUseClientMode(true);
        server.setUseClientMode(false);
        ByteBuffer up = ByteBuffer.allocate(1 << 16);
        ByteBuffer down = ByteBuffer.allocate(1 << 16);
        ByteBuffer plain = ByteBuffer.allocate(1 << 16);
        while (message.hasRemaining() || up.position() > 0) {
            step(client, message, up, server, plain);
            step(server, ByteBuffer.allocate(0), down, client, plain);
            received.update(plain.flip());
            plain.clear();
        }
    }

    private static void step(SSLEngine from, ByteBuffer data, ByteBuffer wire, SSLEngine to, ByteBuffer plain)
            throws Exception {
        from.wrap(data, wire);
        to.unwrap(wire.flip(), plain);
        wire.compact();
        for (Runnable task; (task = to.getDelegatedTask()) != null;) {
            task.run();
        }
    }
}
