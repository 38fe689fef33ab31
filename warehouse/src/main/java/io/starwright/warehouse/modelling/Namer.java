package io.starwright.warehouse.modelling;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.starwright.warehouse.profile.NameWords;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;

/** Gives out names that a model and every warehouse accept, each once. */
public final class Namer {
  /** PostgreSQL's 63 bytes must also hold what Starwright adds to a name. */
  private static final int MOST_BYTES = 36;

  private final String filler;
  private final Set<String> taken = new HashSet<>();

  /** Takes the word that starts a name which has no letter to start with. */
  public Namer(String filler, Collection<String> reserved) {
    this.filler = filler;
    taken.addAll(reserved);
  }

  public String name(String wish) {
    String plain = NameWords.of(wish.replace("%", " pct ").replace("#", " no ")).snakeCase();
    plain = plain.matches("\\p{L}.*") ? plain : filler + "_" + plain;
    while (plain.getBytes(UTF_8).length > MOST_BYTES) {
      plain = plain.substring(0, plain.offsetByCodePoints(plain.length(), -1));
    }
    plain = plain.replaceFirst("_$", "");
    String name = plain;
    for (int number = 2; !taken.add(name); number++) {
      name = plain + "_" + number;
    }
    return name;
  }
}
