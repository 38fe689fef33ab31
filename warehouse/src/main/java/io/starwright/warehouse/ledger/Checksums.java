package io.starwright.warehouse.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** SHA-256, as hexadecimal text. */
public final class Checksums {

  private Checksums() {}

  public static MessageDigest digest() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java runtime has SHA-256", e);
    }
  }

  public static String finish(MessageDigest digest) {
    return HexFormat.of().formatHex(digest.digest());
  }

  /** A short stand-in for a text, to tell later whether it has changed. */
  public static String of(String text) {
    MessageDigest digest = digest();
    digest.update(text.getBytes(UTF_8));
    return finish(digest).substring(0, 16);
  }
}
