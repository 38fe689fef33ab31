package io.starwright.routes.cache;

import io.starwright.warehouse.sql.KeyMapCache;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Keeps key maps in Hazelcast, each as one file's bytes in a few large entries. */
public final class CachedKeyMaps implements KeyMapCache {

  private static final Duration KEPT_FOR = Duration.ofDays(2);

  /** The region's size is shared out among its partitions, and an entry must fit into one. */
  private static final int PIECE = 1 << 20;

  private static Cache<byte[]> region() {
    return Cache.ofBytes("key-maps", KEPT_FOR);
  }

  @Override
  public boolean take(String token, Path file) {
    Cache<byte[]> cache = region();
    byte[] count = cache.getAll(Set.of(token)).get(token);
    if (count == null) {
      return false;
    }
    List<String> names =
        IntStream.range(0, ByteBuffer.wrap(count).getInt()).mapToObj(i -> token + "/" + i).toList();
    Map<String, byte[]> pieces = cache.getAll(Set.copyOf(names));
    if (pieces.size() < names.size()) {
      return false;
    }
    try (OutputStream out = Files.newOutputStream(file)) {
      for (String name : names) {
        out.write(pieces.get(name));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return true;
  }

  @Override
  public void keep(String token, Path file) {
    Cache<byte[]> cache = region();
    try (InputStream in = Files.newInputStream(file)) {
      int count = 0;
      for (byte[] piece = in.readNBytes(PIECE); piece.length > 0; piece = in.readNBytes(PIECE)) {
        cache.putAll(Map.of(token + "/" + count++, piece));
      }
      cache.putAll(Map.of(token, ByteBuffer.allocate(Integer.BYTES).putInt(count).array()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
