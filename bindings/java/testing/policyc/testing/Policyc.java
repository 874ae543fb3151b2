package policyc.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import policyc.Bundle;
import policyc.Guard;
import policyc.TrustedKey;

/** Makes bundles and keys with the command. */
public final class Policyc {
    public static final Path ROOT = Path.of(System.getProperty("policyc.root"));

    private static final Map<String, byte[]> BUILT = new ConcurrentHashMap<>();

    private Policyc() {}

    /** A guard for a shipped name or a policy file. */
    public static Guard guard(String policy) throws IOException {
        try (Bundle bundle = Bundle.load(built(policy))) {
            return new Guard(bundle);
        }
    }

    /** Like {@link #build}, but builds each only once. */
    public static byte[] built(String policy) {
        return BUILT.computeIfAbsent(policy, Policyc::build);
    }

    /** The bundle of a shipped name or a policy file. */
    public static byte[] build(String policy, String... options) {
        try {
            Path bundle = scratch(".bundle");
            run(Stream.concat(Stream.of("build", policy, "-o", bundle), Stream.of(options)).toArray());
            return Files.readAllBytes(bundle);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The bundle of a policy's text. */
    public static byte[] compile(String source, String... options) throws IOException {
        return build(Files.writeString(scratch(".policy"), source).toString(), options);
    }

    /** Writes {@code NAME.key} and {@code NAME.pub}. */
    public static TrustedKey keygen(Path name) throws IOException {
        run("keygen", "-o", name);
        return TrustedKey.parse(Files.readString(Path.of(name + ".pub")));
    }

    public static byte[] sign(byte[] bundle, Path keyName) throws IOException {
        Path file = Files.write(scratch(".bundle"), bundle);
        run("sign", file, "--key", keyName + ".key");
        return Files.readAllBytes(file);
    }

    private static Path scratch(String suffix) throws IOException {
        Path file = Files.createTempFile("policyc", suffix);
        file.toFile().deleteOnExit();
        return file;
    }

    /** What the command prints on standard output and standard error. It must succeed. */
    public static String run(Object... arguments) throws IOException {
        List<String> command = Stream.concat(Stream.of(System.getProperty("policyc.command")), Stream.of(arguments))
                .map(Object::toString)
                .toList();
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes());
        assertEquals(0, process.onExit().join().exitValue(), output);
        return output;
    }
}
