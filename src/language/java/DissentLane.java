import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Runs one unmodified program on many inputs: {@code DissentLane CLASSES MAIN STACK_BYTES OUTPUT_CAP}.
 *
 * <p>Requests come on descriptor 3: a count and a byte total, then each input's length and bytes.
 * Each input is answered on descriptor 4: status, microseconds, peak KiB, length, output. Numbers
 * are little-endian, of 32 bits. Any status but OK abandons the rest of the request.
 *
 * <p>A new class loader gives each input new statics. The JDK's own state cannot be renewed, so a
 * program may refer only to the parts of the JDK that have none, or whose state is restored here.
 */
public final class DissentLane {
    private static final int OK = 0;
    private static final int DOUBT = 1;
    private static final int UNFAITHFUL = 2;
    private static final Charset STDOUT_CHARSET = Charset.forName(System.getProperty(
            "stdout.encoding", System.getProperty("sun.stdout.encoding", Charset.defaultCharset().name())));

    private static OutputStream replies;
    private static volatile Run current;

    private DissentLane() {}

    public static void main(String[] args) throws IOException {
        replies = new FileOutputStream("/dev/fd/4");
        InputStream requests = new BufferedInputStream(new FileInputStream("/dev/fd/3"), 1 << 16);
        Program program = new Program(Path.of(args[0]), args[1], Long.parseLong(args[2]));
        int outputCap = (int) Math.min(Long.parseLong(args[3]), Integer.MAX_VALUE);
        new Thread(null, () -> {
            try {
                serve(requests, program, outputCap);
            } catch (IOException | InterruptedException error) {
                error.printStackTrace();
            } finally {
                Runtime.getRuntime().halt(0);
            }
        }, "main", program.stackBytes).start();
    }

    private static void serve(InputStream requests, Program program, int outputCap)
            throws IOException, InterruptedException {
        Locale locale = Locale.getDefault();
        Locale display = Locale.getDefault(Locale.Category.DISPLAY);
        Locale format = Locale.getDefault(Locale.Category.FORMAT);
        for (long count; (count = readNumber(requests)) >= 0; ) {
            readNumber(requests);
            for (int status = OK; count > 0; count--) {
                byte[] input = requests.readNBytes((int) readNumber(requests));
                if (status != OK) {
                    continue;
                }
                Locale.setDefault(locale);
                Locale.setDefault(Locale.Category.DISPLAY, display);
                Locale.setDefault(Locale.Category.FORMAT, format);
                current = new Run(input, outputCap);
                program.run(current);
                status = current.reply();
                program.faithful &= status != UNFAITHFUL;
            }
        }
    }

    private static long readNumber(InputStream in) throws IOException {
        byte[] bytes = in.readNBytes(4);
        return bytes.length < 4 ? -1 : ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt();
    }

    /** Stands in for {@code System.exit}. Whatever the program does while it unwinds is ignored. */
    public static void exit(int code) {
        throw current.end(code == 0 ? OK : DOUBT);
    }

    /** One input's standard streams and outcome. */
    private static final class Run {
        final long started = System.nanoTime();
        final ByteArrayInputStream input;
        final ByteArrayOutputStream output = new ByteArrayOutputStream();
        final int outputCap;
        boolean inputClosed;
        boolean outputClosed;
        volatile boolean ended;
        private int status;
        private int endings;
        private Pending pending;

        Run(byte[] input, int outputCap) {
            this.input = new ByteArrayInputStream(input);
            this.outputCap = outputCap;
        }

        /** Buffers as the JDK does, so that output which a program never flushes is not seen. */
        void openStreams() {
            pending = new Pending(new Output(FileDescriptor.out));
            System.setIn(new BufferedInputStream(new Input(FileDescriptor.in)));
            System.setOut(new PrintStream(pending, true, STDOUT_CHARSET));
            System.setErr(new PrintStream(OutputStream.nullOutputStream()));
        }

        synchronized Error end(int outcome) {
            if (!ended) {
                // How much of this a real process would have written depends on the JDK.
                status = outcome == OK && !outputClosed && pending.holdsBytes() ? DOUBT : outcome;
                ended = true;
            }
            if (outcome == UNFAITHFUL) {
                status = outcome;
            }
            // It catches every attempt to stop it.
            if (++endings > 1000) {
                status = UNFAITHFUL;
                reply();
                Runtime.getRuntime().halt(0);
            }
            return new Error("the program has ended");
        }

        void failed(Throwable thrown) {
            boolean isOurs = thrown instanceof LinkageError
                    && !(thrown instanceof ExceptionInInitializerError) && !ended;
            end(isOurs ? UNFAITHFUL : DOUBT);
        }

        synchronized int reply() {
            byte[] bytes = status == OK ? output.toByteArray() : new byte[0];
            ByteBuffer record = ByteBuffer.allocate(16 + bytes.length).order(ByteOrder.LITTLE_ENDIAN);
            record.putInt(status).putInt((int) ((System.nanoTime() - started) / 1000)).putInt(0);
            try {
                replies.write(record.putInt(bytes.length).put(bytes).array());
            } catch (IOException harnessGone) {
                Runtime.getRuntime().halt(1);
            }
            return status;
        }
    }

    private static final class Pending extends BufferedOutputStream {
        Pending(OutputStream out) {
            super(out, 128);
        }

        boolean holdsBytes() {
            return count > 0;
        }
    }

    /** Stands in for {@code FileInputStream}. */
    public static class Input extends InputStream {
        private final Run run = current;

        public Input(FileDescriptor descriptor) {
            if (descriptor != FileDescriptor.in) {
                throw run.end(UNFAITHFUL);
            }
        }

        public Input(String name) {
            this((FileDescriptor) null);
        }

        public Input(File file) {
            this((FileDescriptor) null);
        }

        private InputStream open() throws IOException {
            if (run.inputClosed) {
                throw new IOException("Stream Closed");
            }
            return run.input;
        }

        @Override
        public int read() throws IOException {
            return open().read();
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            return length == 0 ? 0 : open().read(bytes, offset, length);
        }

        @Override
        public int available() throws IOException {
            return open().available();
        }

        @Override
        public void close() {
            run.inputClosed = true;
        }
    }

    /** Stands in for {@code FileOutputStream}. */
    public static class Output extends OutputStream {
        private final Run run = current;
        private final boolean isStdout;

        public Output(FileDescriptor descriptor) {
            isStdout = descriptor == FileDescriptor.out;
            if (!isStdout && descriptor != FileDescriptor.err) {
                throw run.end(UNFAITHFUL);
            }
        }

        public Output(String name) {
            this((FileDescriptor) null);
        }

        public Output(File file) {
            this((FileDescriptor) null);
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            synchronized (run) {
                if (run.ended || isStdout && length > run.outputCap - run.output.size()) {
                    throw run.end(DOUBT);
                } else if (isStdout && run.outputClosed) {
                    throw new IOException("Stream Closed");
                } else if (isStdout) {
                    run.output.write(bytes, offset, length);
                }
            }
        }

        @Override
        public void close() {
            run.outputClosed |= isStdout;
        }
    }

    private static final class Program {
        /** The function driver reflects, but only on the solution, and keeps no state. */
        private static final String DRIVER = "dissent.DissentDriver";

        final long stackBytes;
        boolean faithful = true;
        private final String mainClass;
        private final Map<String, byte[]> classes = new HashMap<>();
        private final Loader driverLoader;
        private final ThreadGroup threads = new ThreadGroup("main") {
            @Override
            public void uncaughtException(Thread thread, Throwable thrown) {
                current.failed(thrown);
            }
        };
        private boolean hasStatics;
        private boolean usesThreads;
        private Method main;

        Program(Path folder, String mainClass, long stackBytes) throws IOException {
            this.mainClass = mainClass;
            this.stackBytes = stackBytes;
            Map<String, Path> files = new HashMap<>();
            try (Stream<Path> paths = Files.walk(folder)) {
                paths.filter(path -> path.toString().endsWith(".class")).forEach(path -> files.put(
                        folder.relativize(path).toString().replaceFirst("\\.class$", ""), path));
            }
            Map<String, byte[]> driver = new HashMap<>();
            for (Map.Entry<String, Path> file : files.entrySet()) {
                String name = file.getKey().replace('/', '.');
                byte[] bytes = Files.readAllBytes(file.getValue());
                if (name.startsWith(DRIVER)) {
                    driver.put(name, bytes);
                    continue;
                }
                ClassFile parsed = new ClassFile(bytes, files);
                classes.put(name, parsed.rewritten);
                faithful &= parsed.faithful;
                hasStatics |= parsed.hasStatics;
                usesThreads |= parsed.usesThreads;
            }
            driverLoader = new Loader(driver, DissentLane.class.getClassLoader());
        }

        void run(Run run) throws InterruptedException {
            if (!faithful) {
                run.end(UNFAITHFUL);
                return;
            }
            run.openStreams();
            if (usesThreads) {
                new Thread(threads, () -> callMain(run), "main", stackBytes).start();
                awaitThreads(run);
            } else {
                callMain(run);
            }
            run.end(OK);
        }

        private void callMain(Run run) {
            try {
                // Classes with no statics hold nothing, so they stay loaded and get compiled.
                if (main == null || hasStatics) {
                    main = new Loader(classes, driverLoader).loadClass(mainClass)
                            .getMethod("main", String[].class);
                    main.setAccessible(true);
                }
                if (!Modifier.isStatic(main.getModifiers()) || main.getReturnType() != void.class) {
                    throw new NoSuchMethodException();
                }
                main.invoke(null, (Object) new String[0]);
            } catch (InvocationTargetException thrown) {
                run.failed(thrown.getCause());
            } catch (ReflectiveOperationException noPlainMain) {
                run.end(UNFAITHFUL);
            } catch (Error thrown) {
                run.failed(thrown);
            }
        }

        /** A thread that a real exit would have stopped cannot be stopped here. */
        private void awaitThreads(Run run) throws InterruptedException {
            Thread[] alive = new Thread[1];
            while (threads.enumerate(alive) > 0) {
                boolean ended = run.ended;
                alive[0].join(ended ? 500 : 20);
                if (ended && alive[0].isAlive()) {
                    run.end(UNFAITHFUL);
                    return;
                }
            }
        }
    }

    private static final class Loader extends ClassLoader {
        private final Map<String, byte[]> classes;

        Loader(Map<String, byte[]> classes, ClassLoader parent) {
            super(parent);
            this.classes = classes;
        }

        /** Looks here first, which saves an exception from the parent for each class. */
        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve)
                throws ClassNotFoundException {
            byte[] bytes = classes.get(name);
            if (bytes == null) {
                return Class.forName(name, false, name.startsWith("java.") ? null : getParent());
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
        }
    }
}
