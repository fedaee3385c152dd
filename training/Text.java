import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Locale;
import java.util.Properties;
import java.util.StringTokenizer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Strings, numbers, encodings and streams of bytes. All text is ASCII: the profiles outlive this run, and one that has
 * seen wide strings would cost every program the code for both kinds.
 */
final class Text {
    static void run(int round) throws Exception {
        StringBuilder builder = new StringBuilder();
        for (int i = 0; i < 20; i++) {
            builder.append("Key.").append(i).append('=').append(round * 7919L * i).append(" some/words, more-words\n");
        }
        String text = builder.toString();
        for (String line : text.split("\n")) {
            edit(line);
        }
        match(text);
        stream(text);
        numbers(round);
    }

    private static void edit(String line) {
        int equals = line.indexOf('=');
        Training.sink = line.substring(0, equals).toLowerCase(Locale.ROOT).trim().replace('.', '/').concat(".class");
        Training.sink = line.toUpperCase(Locale.ROOT).replace("WORDS", "w").toCharArray();
        Training.sink = line.startsWith("Key.1") || line.endsWith("x") || line.contains("more") ? line.intern() : null;
        Training.sink = line.compareTo("Key.5") + line.lastIndexOf('/') + ":" + line.equalsIgnoreCase("key") + equals;
        Training.sink = Long.parseLong(line.substring(equals + 1, line.indexOf(' '))) + Integer.parseInt("1" + equals);
        StringBuffer word = new StringBuffer();
        for (char c : line.toCharArray()) {
            word.append(Character.isLetterOrDigit(c) || Character.isWhitespace(c) ? Character.toLowerCase(c) : '_');
        }
        for (StringTokenizer tokens = new StringTokenizer(word.toString()); tokens.hasMoreTokens();) {
            Training.sink = String.join("-", tokens.nextToken(), new String(line.toCharArray(), 1, 3));
        }
    }

    private static void match(String text) {
        Matcher matcher = Pattern.compile("(?m)^([A-Za-z]+)\\.(\\d+)=(\\S*)\\s+(some|none).*$").matcher(text);
        while (matcher.find()) {
            Training.sink = matcher.group(3);
        }
        Training.sink = text.replaceAll("[aeiou]+", "_").split("\\s+");
    }

    private static void stream(String text) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (PrintStream out = new PrintStream(bytes, true, StandardCharsets.UTF_8)) {
            text.lines().forEach(out::println);
            out.printf("%s %5d %.2f %x%n", "total", text.length(), text.length() / 3.0, text.hashCode());
        }
        ByteArrayInputStream input = new ByteArrayInputStream(bytes.toByteArray());
        try (BufferedReader reader = new BufferedReader(new InputStreamReader(input, StandardCharsets.UTF_8))) {
            for (String line; (line = reader.readLine()) != null;) {
                Training.sink = new String(line.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8);
            }
        }
        bytes.reset();
        DataOutputStream data = new DataOutputStream(bytes);
        data.writeUTF(text);
        data.writeLong(ByteBuffer.wrap(Base64.getEncoder().encode(bytes.toByteArray())).getLong());
        Training.sink = new DataInputStream(new ByteArrayInputStream(bytes.toByteArray())).readUTF();
        new Properties().load(new StringReader(text));
    }

    private static void numbers(int round) {
        for (int i = 1; i < 10; i++) {
            Training.sink = Double.parseDouble(Double.toString(round / (double) i)) + Long.toHexString(round * 31L);
            Training.sink = BigInteger.valueOf(round + i).pow(20).add(BigInteger.TEN).toString();
            Training.sink = BigDecimal.valueOf(round, 2).multiply(new BigDecimal("1.25")).toPlainString();
        }
    }
}
