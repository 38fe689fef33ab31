package io.starwright.ops.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * Made-up people as several clerks would have entered them. The same size always gives the same
 * files. The column {@code person} is the truth, which matching must not see.
 *
 * <p>Names and towns follow Zipf's law, a postcode belongs to a town, and families share a surname,
 * an address and often a phone. A third of the records repeat a person, with typing errors,
 * abbreviations, swapped and missing fields, or a new address. Some have a placeholder for the
 * phone or the date of birth.
 */
public final class People {
  private static final String HEADER =
      "id,person,given_name,surname,born,street,town,postcode,phone";
  private static final int GIVEN_NAME = 0;
  private static final int SURNAME = 1;
  private static final int BORN = 2;
  private static final int STREET = 3;
  private static final int TOWN = 4;
  private static final int POSTCODE = 5;
  private static final int PHONE = 6;

  private static final double REPEATS = 1.0 / 3;
  private static final LocalDate FIRST_BIRTH = LocalDate.of(1935, 1, 1);
  private static final int DAYS_OF_BIRTH = 72 * 365;
  private static final List<String> STREET_KINDS = List.of("Street", "Road", "Avenue", "Lane");
  private static final List<String> SHORT_STREET_KINDS = List.of("St.", "Rd", "Ave.", "Ln");
  private static final List<String> ONSETS =
      List.of("b br c ch d dr f g gr h j k kl l m n p pr r s sh st t tr v w z".split(" "));
  private static final List<String> RHYMES =
      List.of("a al an ar e el en er ey i ia in is o ol on or ou u um us y".split(" "));

  /** Words of which the one at rank k is drawn in proportion to 1 / (k + flatness). */
  private static final class Vocabulary {
    private final List<String> words;
    private final double[] cumulative;

    Vocabulary(int size, int flatness) {
      SplittableRandom random = new SplittableRandom(size);
      Set<String> distinct = new LinkedHashSet<>();
      while (distinct.size() < size) {
        StringBuilder word = new StringBuilder();
        for (int syllables = random.nextInt(2, 4); syllables > 0; syllables--) {
          word.append(any(ONSETS, random)).append(any(RHYMES, random));
        }
        word.setCharAt(0, Character.toUpperCase(word.charAt(0)));
        distinct.add(word.toString());
      }
      words = List.copyOf(distinct);
      cumulative = new double[size];
      Arrays.setAll(
          cumulative, rank -> (rank == 0 ? 0 : cumulative[rank - 1]) + 1.0 / (rank + flatness));
    }

    int rank(SplittableRandom random) {
      int found = Arrays.binarySearch(cumulative, random.nextDouble(cumulative[words.size() - 1]));
      return found < 0 ? -found - 1 : found;
    }

    String draw(SplittableRandom random) {
      return words.get(rank(random));
    }
  }

  private final Vocabulary givenNames = new Vocabulary(3_000, 5);
  private final Vocabulary surnames = new Vocabulary(60_000, 4);
  private final Vocabulary streets = new Vocabulary(8_000, 10);
  private final Vocabulary towns = new Vocabulary(2_500, 1);
  private final SplittableRandom clerk = new SplittableRandom(1);
  private int people;
  private int written;

  private People() {}

  /** Writes {@code day1.csv} with so many records, and {@code day2.csv} with a further 1%. */
  public static void write(Path folder, int records) {
    People people = new People();
    try {
      Files.createDirectories(folder);
      people.writeDay(folder.resolve("day1.csv"), records);
      people.writeDay(folder.resolve("day2.csv"), Math.max(1, records / 100));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void writeDay(Path file, int records) throws IOException {
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write(HEADER + "\n");
      for (int i = 0; i < records; i++) {
        boolean isRepeat = people > 0 && happens(REPEATS);
        int person = isRepeat ? clerk.nextInt(people) : people++;
        String[] fields = truthOf(person);
        if (isRepeat) {
          garble(fields);
        }
        leaveOut(fields);
        out.write(++written + "," + (person + 1) + "," + String.join(",", fields) + "\n");
      }
    }
  }

  /** A person follows from their number, so none is kept in memory. */
  private String[] truthOf(int person) {
    SplittableRandom own = new SplittableRandom(2L * person).split();
    // Of every ten people, two are a couple and three a family.
    int place = person % 10;
    int head = person - (place < 2 ? place : place < 5 ? place - 2 : 0);
    SplittableRandom home = new SplittableRandom(2L * head + 1).split();
    String[] fields = new String[PHONE + 1];
    fields[GIVEN_NAME] = givenNames.draw(own);
    fields[SURNAME] = surnames.draw(home);
    fields[BORN] = FIRST_BIRTH.plusDays(own.nextInt(DAYS_OF_BIRTH)).toString();
    settle(fields, home);
    fields[PHONE] = phone(own.nextInt(3) == 0 ? home : own);
    return fields;
  }

  private void settle(String[] fields, SplittableRandom random) {
    int town = towns.rank(random);
    fields[TOWN] = towns.words.get(town);
    // The larger a town, the more districts it has.
    fields[POSTCODE] =
        String.valueOf(10_000 + town * 7 % 2_500 * 30 + random.nextInt(1 + 29 / (town + 1)));
    fields[STREET] =
        random.nextInt(1, 150) + " " + streets.draw(random) + " " + any(STREET_KINDS, random);
  }

  private static String phone(SplittableRandom random) {
    return "0"
        + random.nextInt(20, 100)
        + "-"
        + random.nextInt(100, 1_000)
        + "-"
        + random.nextInt(1_000, 10_000);
  }

  private void garble(String[] fields) {
    if (happens(0.05)) {
      settle(fields, clerk);
    }
    if (happens(0.08)) {
      fields[PHONE] = phone(clerk);
    }
    if (happens(0.02)) {
      fields[SURNAME] = surnames.draw(clerk);
    }
    if (happens(0.3)) {
      for (int kind = 0; kind < STREET_KINDS.size(); kind++) {
        fields[STREET] =
            fields[STREET].replace(STREET_KINDS.get(kind), SHORT_STREET_KINDS.get(kind));
      }
    }
    for (int field : List.of(GIVEN_NAME, SURNAME, STREET, TOWN, POSTCODE, PHONE)) {
      if (happens(field < POSTCODE ? 0.12 : 0.04)) {
        fields[field] = mistyped(fields[field]);
      }
    }
    if (happens(0.05)) {
      fields[BORN] = misdated(LocalDate.parse(fields[BORN])).toString();
    }
    if (happens(0.03)) {
      fields[GIVEN_NAME] = fields[GIVEN_NAME].charAt(0) + ".";
    }
    if (happens(0.03)) {
      String givenName = fields[GIVEN_NAME];
      fields[GIVEN_NAME] = fields[SURNAME];
      fields[SURNAME] = givenName;
    }
    if (happens(0.3)) {
      fields[PHONE] = fields[PHONE].replace("-", clerk.nextBoolean() ? " " : "");
    }
  }

  private void leaveOut(String[] fields) {
    if (happens(0.03)) {
      fields[PHONE] = "000-000-0000";
    }
    if (happens(0.01)) {
      fields[BORN] = "1900-01-01";
    }
    for (int field = 0; field < fields.length; field++) {
      if (happens(field == PHONE ? 0.1 : field <= SURNAME ? 0.005 : 0.03)) {
        fields[field] = "";
      }
    }
  }

  /** One character changed, dropped, doubled or exchanged with the next. */
  private String mistyped(String value) {
    StringBuilder text = new StringBuilder(value);
    int at = clerk.nextInt(value.length() - 1);
    char hit = value.charAt(at);
    switch (clerk.nextInt(4)) {
      case 0 ->
          text.setCharAt(
              at,
              (char) (Character.isDigit(hit) ? '0' + clerk.nextInt(10) : 'a' + clerk.nextInt(26)));
      case 1 -> text.deleteCharAt(at);
      case 2 -> text.insert(at, hit);
      default -> text.deleteCharAt(at).insert(at + 1, hit);
    }
    return text.toString();
  }

  private LocalDate misdated(LocalDate born) {
    if (born.getDayOfMonth() <= 12 && clerk.nextBoolean()) {
      return LocalDate.of(born.getYear(), born.getDayOfMonth(), born.getMonthValue());
    }
    return clerk.nextBoolean() ? born.plusYears(clerk.nextInt(1, 3)) : born.plusDays(1);
  }

  private boolean happens(double chance) {
    return clerk.nextDouble() < chance;
  }

  private static String any(List<String> words, SplittableRandom random) {
    return words.get(random.nextInt(words.size()));
  }
}
