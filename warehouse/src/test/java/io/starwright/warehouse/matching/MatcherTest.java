package io.starwright.warehouse.matching;

import static io.starwright.config.model.MatchRule.Kind.EXACT;
import static io.starwright.config.model.MatchRule.Kind.FUZZY;
import static io.starwright.warehouse.matching.Trial.rule;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import io.starwright.config.model.Equivalences;
import io.starwright.config.model.MatchRule;
import io.starwright.warehouse.sql.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Exact and fuzzy rules, and what holds for all rules. */
class MatcherTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          O'Brien-Smith, J.; obrien smith j; true
          ИВАНОВ Пётр; иванов-пётр; true
          ΟΔΥΣΣΕΥΣ; οδυσσευς; true
          Straße 5; STRASSE5; true
          Kova\u0301cs; KOVÁCS; true
          山田 太郎; 山田太郎; true
          山田 太郎; 山田 次郎; false
          किरण; करण; false
          Kovács; Kovacs; false
          ?!; --; false
          """)
  void exactIgnoresCaseAndAllButLettersAndDigits(String one, String other, boolean isMatch) {
    try (Trial trial = new Trial(rule(EXACT, "the \"name\""))) {
      assertThat(trial.matches(trial.load(one, other))).hasSize(isMatch ? 1 : 0);
    }
  }

  @Test
  void gapsMatchNothingAndValuesKeepToTheirColumns() {
    for (MatchRule.Kind kind : List.of(EXACT, FUZZY)) {
      try (Trial trial = new Trial(rule(kind, "name", "town"))) {
        assertThat(
                trial.matches(trial.load("Ada|", "Ada|", "Ab|cd", "Abc|d", "Ada|Eger", "ADA|eger")))
            .containsExactly("5-6");
      }
    }
  }

  @Test
  void aNumberKeepsItsSignAndPoint() {
    try (Trial trial = new Trial(rule(EXACT, "amount"))) {
      assertThat(trial.matches(trial.load("1.5", "-1.5", "15", "1.50"))).containsExactly("1-4");
    }
  }

  @Test
  void equivalencesApplyToWordsAndToTheirParts() {
    Equivalences hungarian =
        new Equivalences(Map.of("Bp.", "Budapest", "u'", "utca"), Map.of("ly", "j"));
    try (Trial trial = new Trial(hungarian, rule(EXACT, "name"))) {
      Rows pairs =
          trial.load(
              "Király, Bp. bp", "Kiráj Budapest Budapest", "Bpx", "Budapestx", "Fő u.", "Fő utca");
      assertThat(trial.matches(pairs)).containsExactly("1-2", "5-6");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          Katalin Szabó; Katalin Szabo; 1.0
          Katalin Szabo; Ktaalin Szabo; 0.916667
          Katalin Szabo; Szabo Katalin; 0.916667
          Александров; Алексендров; 0.909091
          Łukasz Nowak; Lukasz Nowak; 1.0
          Customer 1001; Customer 1002;
          Иванов; Петров;
          """)
  void fuzzyCountsEditsInCharacters(String one, String other, String score) {
    try (Trial trial = new Trial(rule(FUZZY, "name"))) {
      assertThat(trial.show(trial.load(one, other), "_score", "true"))
          .isEqualTo(score == null ? List.of() : List.of(score));
    }
  }

  @Test
  void fuzzyFindsAnEditAnywhere() {
    String name = "wolfeschlegel";
    for (int at = 0; at < name.length(); at++) {
      try (Trial trial = new Trial(rule(FUZZY, "name"))) {
        trial.load(name);
        assertThat(trial.matches(trial.load(name.substring(0, at) + "a" + name.substring(at + 1))))
            .containsExactly("1-2");
      }
    }
  }

  @Test
  void aPairGoesToTheFirstRuleThatMatchesAndADoubtSaysWhy() {
    try (Trial trial = new Trial(rule(FUZZY, "name", "town"), rule(EXACT, "phone"))) {
      Rows pairs =
          trial.load(
              "Ada Kiss|Eger|1",
              "Ada Kiss|Eger|1",
              "Bence|Tata|2",
              "Bense|Tata|2",
              "Dorka|Baja|3",
              "Dorra|Baja|4");

      assertThat(trial.show(pairs, "concat_ws(' ', _left, _right, _rule, _is_match, _why)", "true"))
          .containsExactly(
              "1 2 0 true",
              "3 4 1 true",
              "5 6 0 false {\"name\":\"80% alike\",\"town\":\"equal\"}");
    }
  }

  @Test
  void aRulesOwnThresholdApplies() {
    try (Trial trial = new Trial(new MatchRule(FUZZY, rule(FUZZY, "name").columns(), 0.7, null))) {
      assertThat(trial.matches(trial.load("Dora", "Dara"))).containsExactly("1-2");
    }
  }

  @Test
  void aGroupHasFewEdgesAndOutlastsAnyOfItsRecords() {
    try (Trial trial = new Trial(rule(EXACT, "name"))) {
      Rows pairs = trial.load(nCopies(40, "Ada"));

      assertThat(pairs.count()).isLessThan(40 * 5);
      IntStream.rangeClosed(1, 40)
          .forEach(gone ->
              assertThat(
                      trial.groups(
                          "(select * from "
                              + pairs
                              + " where "
                              + gone
                              + " not in (_left, _right))"))
                  .singleElement()
                  .satisfies(group -> assertThat(group.split(" ", -1)).hasSize(39)));
    }
  }

  @Test
  void aPlaceholderJoinsNobody() {
    List<String> phones = new ArrayList<>(List.of("555-0101", "555 0101"));
    phones.addAll(nCopies(5_000, "000-0000"));
    for (MatchRule.Kind kind : MatchRule.Kind.values()) {
      try (Trial trial = new Trial(rule(kind, "phone"))) {
        assertThat(trial.show(trial.load(phones), "_left || '-' || _right", "true"))
            .containsExactly("1-2");
      }
    }
  }

  @Test
  void storedRecordsAreNotPairedAgain() {
    try (Trial trial = new Trial(rule(EXACT, "name"))) {
      trial.load("Ada", "Ada", "Bo");

      assertThat(trial.matches(trial.load("Bo", "Cy", "Cy"))).containsExactly("3-4", "5-6");
      assertThat(trial.load().count()).isZero();
    }
  }
}
