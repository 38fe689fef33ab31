package io.starwright.ops;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Stands between a client and a server on loopback, and holds back the first request with a text.
 */
final class Roadblock implements AutoCloseable {

  final CompletableFuture<String> reached = new CompletableFuture<>();
  private final CompletableFuture<String> lifted = new CompletableFuture<>();
  private final ServerSocket entrance = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final String text;

  Roadblock(int serverPort, String text) throws IOException {
    this.text = text;
    inBackground(() -> {
      while (true) {
        Socket client = entrance.accept();
        Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
        sockets.addAll(List.of(client, server));
        inBackground(() -> carry(client, server));
        inBackground(() -> server.getInputStream().transferTo(client.getOutputStream()));
      }
    });
  }

  private interface Traffic {
    void run() throws IOException;
  }

  private static void inBackground(Traffic traffic) {
    new Thread(
            () -> {
              try {
                traffic.run();
              } catch (IOException closed) {
                // That is how each of these threads ends.
              }
            })
        .start();
  }

  private void carry(Socket client, Socket server) throws IOException {
    byte[] buffer = new byte[1 << 16];
    for (int length; (length = client.getInputStream().read(buffer)) > 0; ) {
      if (new String(buffer, 0, length, ISO_8859_1).contains(text) && reached.complete(text)) {
        lifted.join();
      }
      server.getOutputStream().write(buffer, 0, length);
    }
  }

  int port() {
    return entrance.getLocalPort();
  }

  void lift() {
    lifted.complete(text);
  }

  @Override
  public void close() throws IOException {
    lift();
    entrance.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
