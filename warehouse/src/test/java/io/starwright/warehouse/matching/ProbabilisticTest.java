package io.starwright.warehouse.matching;

import static io.starwright.config.model.MatchRule.Kind.PROBABILISTIC;
import static io.starwright.warehouse.matching.Trial.rule;
import static org.assertj.core.api.Assertions.assertThat;

import io.starwright.warehouse.sql.Rows;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProbabilisticTest {
  private final SplittableRandom random = new SplittableRandom(7);
  private final List<String> towns = words(40);
  private final List<String> givenNames = words(500);

  private static Trial people() {
    return new Trial(rule(PROBABILISTIC, "name", "born", "town"));
  }

  private String word() {
    StringBuilder word = new StringBuilder();
    random.ints(8, 'a', 'z' + 1).forEach(word::appendCodePoint);
    return word.toString();
  }

  private List<String> words(int count) {
    return IntStream.range(0, count).mapToObj(i -> word()).toList();
  }

  private String any(List<String> values) {
    return values.get(random.nextInt(values.size()));
  }

  private String born() {
    return LocalDate.ofEpochDay(random.nextInt(-10_000, 15_000)).toString();
  }

  private List<String> strangers(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> any(givenNames) + " " + word() + "|" + born() + "|" + any(towns))
        .toList();
  }

  private static String mistyped(String record) {
    return record.substring(0, 11) + record.substring(12);
  }

  @Test
  void twoRecordsAreEnough() {
    String ada = "Ada Kovács|1980-05-17|Eger";
    for (String same : List.of(ada, "Ada Kovach|1980-05-17|Eger", "Kovacs Ada|1980-05-17|")) {
      try (Trial trial = people()) {
        assertThat(trial.matches(trial.load(ada, same))).as(same).containsExactly("1-2");
      }
    }
    for (String other :
        List.of(
            "Bo Nagy|1980-05-17|Eger",
            "Ada Kovács|1953-11-02|Eger",
            "Bo Kovács|1953-11-02|Eger",
            "||Eger",
            "||")) {
      try (Trial trial = people()) {
        assertThat(trial.matches(trial.load(ada, other))).as(other).isEmpty();
      }
    }
  }

  @Test
  void aFirstTrialFindsItsDuplicates() {
    try (Trial trial = people()) {
      Rows pairs =
          trial.load(
              "Ada Kovács|1980-05-17|Budapest",
              "Bence Nagy|1975-01-30|Budapest",
              "Csilla Tóth|1991-09-09|Budapest",
              "Dénes Nagy|1968-12-24|Budapest",
              "ADA KOVACS|1980-05-17|Budapset",
              "Bence Nagy|1975-01-30|",
              "Csila Tóth|1991-09-09|Budapest",
              "Ada Kovács|1980-05-17|Budapest",
              "Emma Varga||Budapest",
              "Ferenc Kiss||Budapest");

      assertThat(trial.groups(pairs)).containsExactly("1 5 8", "2 6", "3 7");
    }
  }

  @Test
  void noRecordsAndEmptyColumnsAreLearnedFrom() {
    try (Trial trial = people()) {
      assertThat(trial.load().count()).isZero();
      assertThat(trial.load("Ada||", "Bo||", "||", "||").count()).isZero();
      assertThat(trial.matches(trial.load("Cy Kiss|1990-01-01|Tata", "Cy Kiss|1990-01-01|Tata")))
          .containsExactly("5-6");
    }
  }

  @Test
  void aDoubtSaysWhyWithoutTheValues() {
    try (Trial trial = people()) {
      Rows pairs = trial.load("Ada Kovács|1980-05-17|Eger", "Ada Kovács|1953-11-02|Eger");

      assertThat(trial.show(pairs, "_why", "not _is_match"))
          .singleElement()
          .asString()
          .matches(
              "\\{\"name\":\"equal, \\+\\d+\\.\\d\",\"born\":\"differs,"
                  + " -\\d+\\.\\d\",\"town\":\"equal, \\+\\d+\\.\\d\"}");
      assertThat(trial.learned())
          .doesNotContainIgnoringCase("kov")
          .doesNotContainIgnoringCase("eger");
    }
  }

  @Test
  void findsMistypedRecordsAndNoOthersTheSameWayEachTime() {
    List<String> records = new ArrayList<>(strangers(1_000));
    IntStream.range(0, 200).forEach(i -> records.add(mistyped(records.get(i))));
    try (Trial trial = people();
        Trial again = people()) {
      assertThat(trial.matches(trial.load(records)))
          .isEqualTo(IntStream.rangeClosed(1, 200).mapToObj(i -> i + "-" + (1_000 + i)).toList());
      again.load(records);
      assertThat(again.learned()).isEqualTo(trial.learned());
    }
  }

  @Test
  void familiesAreNotTakenForDuplicatesWhereThereAreNone() {
    List<String> records = new ArrayList<>();
    for (int family = 0; family < 300; family++) {
      String home =
          word()
              + "|"
              + word()
              + " street|"
              + any(towns)
              + "|"
              + random.nextInt(1_000_000, 9_999_999);
      for (int member = 0; member < 3; member++) {
        records.add(word() + "|" + (member == 2 && family % 10 == 0 ? "" : born()) + "|" + home);
      }
    }
    try (Trial trial =
        new Trial(rule(PROBABILISTIC, "given", "born", "surname", "street", "town", "phone"))) {
      assertThat(trial.load(records).count()).isZero();
      assertThat(trial.matches(trial.load(records.get(3).substring(1)))).containsExactly("4-901");
    }
  }

  @Test
  void aLargeStoreWithNoDuplicatesStillKnowsALaterOne() {
    List<String> records = strangers((int) Pool.FEW + 5_000);
    try (Trial trial = people()) {
      assertThat(trial.matches(trial.load(records))).isEmpty();

      Rows pairs =
          trial.load(
              mistyped(records.get(10)),
              records.get(20).replaceFirst("\\w+$", ""),
              strangers(1).get(0));
      assertThat(trial.matches(pairs)).containsExactly("11-35001", "21-35002");
    }
  }
}
