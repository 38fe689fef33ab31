package io.starwright.ops.cli;

import io.starwright.ops.access.Secret;
import io.starwright.routes.files.Disk;
import io.starwright.workflows.server.Station;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.BufferedWriter;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs the commands that are typed beside a server. It listens on loopback, wherever the console
 * does, and only to those who can read its secret.
 */
final class CommandPort implements AutoCloseable {
  private static final int PATIENCE_MILLIS = 5000;

  private final Station station;
  private final String secret = Secret.generate();
  private final ServerSocket listener;
  private final Path addressFile;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(task -> new Thread(task, "command"));

  CommandPort(Station station) throws IOException {
    this.station = station;
    this.listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    this.addressFile = Wire.addressFile(station.project().stateFolder());
    Wire.post(station.project().stateFolder(), listener.getLocalPort(), secret);
    threads.execute(this::listen);
  }

  private void listen() {
    while (!listener.isClosed()) {
      try {
        Socket socket = listener.accept();
        threads.execute(() -> serve(socket));
      } catch (IOException closed) {
        // The loop's condition says whether to go on.
      }
    }
  }

  private void serve(Socket socket) {
    try (socket) {
      socket.setSoTimeout(PATIENCE_MILLIS);
      DataInputStream in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
      DataOutputStream out =
          new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
      if (!Secret.matches(Wire.read(in), secret)) {
        return;
      }
      Path directory = Path.of(Wire.read(in));
      boolean isWatched = in.readBoolean();
      Map<String, String> environment = new HashMap<>();
      Wire.readAll(in).stream()
          .map(variable -> variable.split("=", 2))
          .forEach(pair -> environment.put(pair[0], pair[1]));
      List<String> arguments = Wire.readAll(in);
      Terminal terminal =
          new Terminal(
              channel(out, Wire.OUT), channel(out, Wire.ERR), environment, directory, isWatched);
      socket.setSoTimeout(0);
      CompletableFuture<Boolean> ended = new CompletableFuture<>();
      threads.execute(() -> watch(in, terminal, ended));
      int status =
          Cli.execute(
              terminal, Cli.commands(new Context(terminal, new Host.Served(station))), arguments);
      ended.complete(true);
      out.writeByte(Wire.EXIT);
      out.writeInt(status);
      out.flush();
    } catch (IOException gone) {
      // Nobody is left to tell.
    }
  }

  /**
   * A command that is interrupted or killed takes its work with it, as it would without a server.
   */
  private static void watch(
      DataInputStream in, Terminal terminal, CompletableFuture<Boolean> ended) {
    try {
      in.read();
    } catch (IOException gone) {
      // That is as good as an interrupt.
    }
    while (!ended.isDone() && !terminal.interrupt()) {
      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    }
  }

  private static PrintWriter channel(DataOutputStream out, int mark) {
    return new PrintWriter(
        new BufferedWriter(
            new Writer() {
              private final StringBuilder unsent = new StringBuilder();

              @Override
              public void write(char[] text, int offset, int length) throws IOException {
                unsent.append(text, offset, length);
                // Half of a surrogate pair has no UTF-8, and waits for the other.
                if (length > 0 && !Character.isHighSurrogate(text[offset + length - 1])) {
                  synchronized (out) {
                    out.writeByte(mark);
                    Wire.write(out, unsent.toString());
                    out.flush();
                  }
                  unsent.setLength(0);
                }
              }

              @Override
              public void flush() {}

              @Override
              public void close() {}
            }));
  }

  /** Takes no more commands. Those under way end with their jobs. */
  @Override
  public void close() throws IOException {
    Disk.delete(addressFile);
    listener.close();
    threads.shutdown();
  }
}
