package io.starwright.warehouse.matching;

import static org.assertj.core.api.Assertions.assertThat;

import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.Rows;
import org.junit.jupiter.api.Test;

class ClustersTest {
  private static final String CHAIN = "(10, 20, 0, 0.9), (20, 30, 0, 0.8), (30, 40, 0, 0.95)";

  /** The cluster of each of the records 10 to 50. */
  private static String clusters(String edges, String verdicts) {
    try (Database database = DuckDb.inMemory()) {
      Rows clusters =
          Clusters.of(
              database,
              "(select range as _key_id, 'shop' as _source from range(10, 51, 10))",
              "(select * from (values " + edges + ") v(_left, _right, _rule, _score))",
              "(select * from (values " + verdicts + ") v(_left, _right, _is_same, _order))");
      return String.join(
          " ", database.texts("select _cluster from " + clusters + " order by _key_id"));
    }
  }

  @Test
  void aChainIsOneClusterAndLinksToOtherRecordsAreIgnored() {
    assertThat(clusters(CHAIN, "(50, 99, true, 1)")).isEqualTo("10 10 10 10 50");
  }

  @Test
  void sameJoinsWhatNoRuleDoes() {
    assertThat(clusters(CHAIN, "(40, 50, true, 1)")).isEqualTo("10 10 10 10 10");
  }

  @Test
  void differentCutsAChainAtItsWeakestLink() {
    assertThat(clusters(CHAIN, "(10, 40, false, 1)")).isEqualTo("10 10 30 30 50");
  }

  @Test
  void anEarlierRuleIsTheStrongerLink() {
    assertThat(clusters("(10, 20, 1, 1.0), (20, 30, 0, 0.8)", "(10, 30, false, 1)"))
        .isEqualTo("10 20 20 40 50");
  }

  @Test
  void differentHoldsAfterBothRecordsHaveJoinedOthers() {
    assertThat(
            clusters("(10, 50, 0, 0.9), (20, 40, 0, 0.9), (10, 20, 0, 0.8)", "(40, 50, false, 1)"))
        .isEqualTo("10 20 30 20 10");
  }

  @Test
  void theLaterOfContraryVerdictsWins() {
    assertThat(clusters(CHAIN, "(10, 40, false, 1), (10, 50, true, 2), (40, 50, true, 3)"))
        .isEqualTo("10 10 10 10 10");
    assertThat(clusters(CHAIN, "(10, 40, false, 4), (10, 50, true, 2), (40, 50, true, 3)"))
        .isEqualTo("10 10 30 30 30");
  }
}
