import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Runs one unmodified program on many inputs: {@code DissentLane CLASSES MAIN STACK_BYTES OUTPUT_CAP}.
 *
 * <p>src/lane/protocol.rs describes the messages, and src/lane/tool.rs the calls of a tool.
 *
 * <p>Each input finds the program's statics as new. The JDK's own state cannot be renewed, so a
 * program may refer only to the parts of the JDK that have none, or whose state is restored here.
 */
public final class DissentLane {
    private static final int CLEAN = 0;
    private static final int FAILED = 1;
    static final int UNSUPPORTED = 2;
    private static final int UNSURE = 3;
    static final boolean IS_TOOL = System.getenv("DISSENT_TOOL") != null;
    private static final int SUCCESS = IS_TOOL ? Integer.parseInt(System.getenv("DISSENT_TOOL")) : 0;
    private static final int USED_CHANCE = 1 << 8;
    private static final int RAN_AS_TOOL = 1 << 9;
    private static final String STDOUT_CHARSET = System.getProperty(
            "stdout.encoding", System.getProperty("sun.stdout.encoding", Charset.defaultCharset().name()));

    static volatile Run current;
    private static OutputStream replies;

    private DissentLane() {}

    public static void main(String[] args) throws IOException {
        replies = new FileOutputStream("/dev/fd/4");
        DataInputStream requests =
                new DataInputStream(new BufferedInputStream(new FileInputStream("/dev/fd/3"), 1 << 16));
        LaneProgram program = new LaneProgram(Paths.get(args[0]), args[1], Long.parseLong(args[2]));
        int outputCap = (int) Math.min(Long.parseLong(args[3]), Integer.MAX_VALUE);
        new Thread(null, () -> {
            try {
                serve(requests, program, outputCap);
            } catch (EOFException noMoreRequests) {
                return;
            } catch (IOException | InterruptedException error) {
                error.printStackTrace();
            } finally {
                Runtime.getRuntime().halt(0);
            }
        }, "main", program.stackBytes).start();
    }

    private static void serve(DataInputStream requests, LaneProgram program, int outputCap)
            throws IOException, InterruptedException {
        Locale locale = Locale.getDefault();
        Locale display = Locale.getDefault(Locale.Category.DISPLAY);
        Locale format = Locale.getDefault(Locale.Category.FORMAT);
        while (true) {
            ByteBuffer request = receive(requests, receive(requests, 8).getInt(4));
            for (int status = CLEAN; request.hasRemaining() && status == CLEAN; ) {
                Locale.setDefault(locale);
                Locale.setDefault(Locale.Category.DISPLAY, display);
                Locale.setDefault(Locale.Category.FORMAT, format);
                current = newRun(request, outputCap);
                if (program.draws) {
                    current.drawLuck();
                }
                program.run(current);
                status = current.reply();
                program.faithful &= status != UNSUPPORTED;
            }
        }
    }

    private static ByteBuffer receive(DataInputStream in, int length) throws IOException {
        return ByteBuffer.wrap(ClassFile.read(in, length)).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static Run newRun(ByteBuffer request, int outputCap) throws IOException {
        if (!IS_TOOL) {
            return new Run(new String[0], nextText(request), outputCap);
        }
        for (File leftOver : new File(".").listFiles()) {
            Files.delete(leftOver.toPath());
        }
        request.getInt();
        String[] arguments = new String[request.getInt()];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = nextWord(request);
        }
        for (int files = request.getInt(); files > 0; files--) {
            Files.write(Paths.get(nextWord(request)), nextText(request));
        }
        return new Run(arguments, nextText(request), outputCap);
    }

    private static byte[] nextText(ByteBuffer message) {
        byte[] text = new byte[message.getInt()];
        message.get(text);
        return text;
    }

    private static String nextWord(ByteBuffer message) {
        byte[] text = nextText(message);
        return new String(text, 0, text.length - 1, StandardCharsets.UTF_8);
    }

    static int statusOfExit(int code) {
        return (code & 0xff) == SUCCESS ? CLEAN : FAILED | (code & 0xff) << 16;
    }

    /** Stands in for {@code System.exit}. Whatever the program does while it unwinds is ignored. */
    public static void exit(int code) {
        throw current.end(statusOfExit(code));
    }

    /** Many runs share a millisecond, and it must seed each anew. So each lies up to 200 days back. */
    public static long currentTimeMillis() {
        return System.currentTimeMillis() - current.drawLuck();
    }

    public static long nanoTime() {
        return System.nanoTime() + current.drawLuck() * 1000;
    }

    /** One input's standard streams and outcome. */
    static final class Run {
        final long started = System.nanoTime();
        final String[] arguments;
        final ByteArrayInputStream input;
        final ByteArrayOutputStream output = new ByteArrayOutputStream();
        final int outputCap;
        boolean inputClosed;
        boolean outputClosed;
        volatile boolean ended;
        private int status;
        private int endings;
        private Pending pending;
        private volatile long luck;

        Run(String[] arguments, byte[] input, int outputCap) {
            this.arguments = arguments;
            this.input = new ByteArrayInputStream(input);
            this.outputCap = outputCap;
        }

        long drawLuck() {
            if (luck == 0) {
                luck = ThreadLocalRandom.current().nextLong(1, 1L << 34);
            }
            return luck;
        }

        /** Buffers as the JDK does, so that output which a program never flushes is not seen. */
        void openStreams() throws IOException {
            pending = new Pending(new Output(FileDescriptor.out));
            System.setIn(new BufferedInputStream(new Input(FileDescriptor.in)));
            System.setOut(new PrintStream(pending, true, STDOUT_CHARSET));
            System.setErr(new PrintStream(new OutputStream() {
                @Override
                public void write(int value) {}
            }));
        }

        synchronized Error end(int outcome) {
            if (!ended) {
                // How much of this a real process would have written depends on the JDK.
                status = outcome == CLEAN && !outputClosed && pending.holdsBytes() ? UNSURE : outcome;
                ended = true;
            }
            if (outcome == UNSUPPORTED) {
                status = outcome;
            }
            // It catches every attempt to stop it.
            if (++endings > 1000) {
                status = UNSUPPORTED;
                reply();
                Runtime.getRuntime().halt(0);
            }
            return new Error("the program has ended");
        }

        void threw(Throwable thrown, boolean isFatal) {
            boolean isOurs = thrown instanceof LinkageError
                    && !(thrown instanceof ExceptionInInitializerError) && !ended;
            if (isOurs) {
                end(UNSUPPORTED);
            } else if (thrown instanceof VirtualMachineError) {
                // The heap and the stack are not used here quite as in a fresh process.
                end(UNSURE);
            } else if (isFatal) {
                end(FAILED);
            }
        }

        synchronized int reply() {
            byte[] bytes = status == CLEAN ? output.toByteArray() : new byte[0];
            ByteBuffer record = ByteBuffer.allocate(16 + bytes.length).order(ByteOrder.LITTLE_ENDIAN);
            record.putInt(status | (luck != 0 ? USED_CHANCE : 0) | (IS_TOOL ? RAN_AS_TOOL : 0));
            record.putInt((int) ((System.nanoTime() - started) / 1000)).putInt(0);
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
        /** A tool's file, or null for the standard input. */
        private InputStream file;

        public Input(FileDescriptor descriptor) {
            if (descriptor != FileDescriptor.in) {
                throw run.end(UNSUPPORTED);
            }
        }

        public Input(String name) throws IOException {
            if (!IS_TOOL) {
                throw run.end(UNSUPPORTED);
            }
            try (DataInputStream real = new DataInputStream(new FileInputStream(name))) {
                file = new ByteArrayInputStream(ClassFile.read(real, real.available()));
            }
        }

        public Input(File file) throws IOException {
            this(file.getPath());
        }

        private InputStream open() throws IOException {
            if (file != null) {
                return file;
            }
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
            run.inputClosed |= file == null;
        }
    }

    /** Stands in for {@code FileOutputStream}. */
    public static class Output extends OutputStream {
        private final Run run = current;
        private final boolean isStdout;

        public Output(FileDescriptor descriptor) {
            isStdout = descriptor == FileDescriptor.out;
            if (!isStdout && descriptor != FileDescriptor.err) {
                throw run.end(UNSUPPORTED);
            }
        }

        /** A tool's message is of use only after a rejection, which a fresh process repeats. */
        public Output(String name) {
            this(IS_TOOL ? FileDescriptor.err : null);
        }

        public Output(File file) {
            this(file.getPath());
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            synchronized (run) {
                if (run.ended || isStdout && length > run.outputCap - run.output.size()) {
                    throw run.end(UNSURE);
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
}
