package io.starwright.routes.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Optional;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Hides a cluster's cache from whoever lacks its secret. Hazelcast's free edition lets anybody in
 * who reaches a member's port, so names are keyed hashes, and each value is encrypted and tied to
 * its name. A stranger can cause misses, but no wrong answer.
 */
final class Seal {
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BYTES = 16;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Mac names;
  private final Cipher cipher;
  private final SecretKeySpec valueKey;

  Seal(String secret) {
    try {
      Mac derivation = hashWith(secret.getBytes(UTF_8));
      this.names = hashWith(derivation.doFinal("names".getBytes(UTF_8)));
      this.valueKey = new SecretKeySpec(derivation.doFinal("values".getBytes(UTF_8)), "AES");
      this.cipher = Cipher.getInstance("AES/GCM/NoPadding");
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Mac hashWith(byte[] key) throws GeneralSecurityException {
    Mac hash = Mac.getInstance("HmacSHA256");
    hash.init(new SecretKeySpec(key, "HmacSHA256"));
    return hash;
  }

  /** What stands for a text in the open. */
  synchronized String disguise(String text) {
    return Base64.getUrlEncoder()
        .withoutPadding()
        .encodeToString(names.doFinal(text.getBytes(UTF_8)));
  }

  synchronized byte[] close(String name, byte[] value) {
    byte[] nonce = new byte[NONCE_BYTES];
    RANDOM.nextBytes(nonce);
    ByteBuffer sealed = ByteBuffer.allocate(NONCE_BYTES + value.length + TAG_BYTES).put(nonce);
    try {
      prepare(Cipher.ENCRYPT_MODE, nonce, name).doFinal(ByteBuffer.wrap(value), sealed);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
    return sealed.array();
  }

  /** Empty unless the bytes were sealed with this secret, under this name. */
  synchronized Optional<byte[]> open(String name, byte[] sealed) {
    if (sealed.length < NONCE_BYTES + TAG_BYTES) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          prepare(Cipher.DECRYPT_MODE, sealed, name)
              .doFinal(sealed, NONCE_BYTES, sealed.length - NONCE_BYTES));
    } catch (AEADBadTagException forged) {
      return Optional.empty();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private Cipher prepare(int mode, byte[] startingWithNonce, String name)
      throws GeneralSecurityException {
    cipher.init(
        mode,
        valueKey,
        new GCMParameterSpec(TAG_BYTES * Byte.SIZE, startingWithNonce, 0, NONCE_BYTES));
    cipher.updateAAD(name.getBytes(UTF_8));
    return cipher;
  }
}
