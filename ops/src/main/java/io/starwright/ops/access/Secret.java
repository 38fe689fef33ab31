package io.starwright.ops.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.starwright.warehouse.ledger.Checksums;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Random texts that prove who holds them. */
public final class Secret {
  private static final SecureRandom RANDOM = new SecureRandom();

  private Secret() {}

  public static String generate() {
    byte[] bytes = new byte[24];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  /** What is stored of a secret. It cannot be guessed, so it needs no slow hash. */
  static String digest(String secret) {
    return Checksums.whole(secret);
  }

  /** Compares in a time that does not tell how much was right. */
  public static boolean matches(@Nullable String given, @Nullable String expected) {
    return given != null
        && expected != null
        && MessageDigest.isEqual(given.getBytes(UTF_8), expected.getBytes(UTF_8));
  }
}
