package io.starwright.warehouse.quality;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.quote;

import io.starwright.config.model.Screen;
import io.starwright.config.model.ScreenRule.Drift;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Listing;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Compares figures of a batch with those of earlier loads, and keeps them for later ones. */
record DriftScreens(Workspace workspace, Target target, Feed feed) {

  /** One odd load is no precedent, while a weekend or a lasting change soon is. */
  private static final int PRECEDENTS = 2;

  /** Returns what each screen that could compare has found; empty where all is as usual. */
  Map<Screen, Optional<String>> screen(String rows) {
    List<Screen> screens = feed.rules().screens(Screen.Kind.DRIFT);
    List<@Nullable String> figures =
        Listing.of(
                workspace.database(),
                "select "
                    + each(screens, screen -> aggregate(ruleOf(screen)))
                    + " from "
                    + rows
                    + " r")
            .rows()
            .get(0);
    Map<Screen, Optional<String>> findings = new LinkedHashMap<>();
    Set<List<Object>> kept = new LinkedHashSet<>();
    for (Screen screen : screens) {
      Drift rule = ruleOf(screen);
      String figure = figures.get(screens.indexOf(screen));
      if (figure != null) {
        double now = Double.parseDouble(figure);
        kept.add(List.of(target.id(), feed.name(), workspace.load().id(), nameOf(rule), now));
        List<Double> earlier = earlier(rule);
        if (earlier.size() >= Drift.FEWEST_LOADS) {
          findings.put(screen, compare(rule, now, earlier));
        }
      }
    }
    workspace
        .ledger(Ledger.BATCH_FIGURES)
        .add(workspace.database().upload("figures", Ledger.BATCH_FIGURES.valueColumns(), kept));
    return findings;
  }

  private static Drift ruleOf(Screen screen) {
    return (Drift) screen.rule();
  }

  private static String aggregate(Drift rule) {
    String value = rule.column() == null ? "" : quote(rule.column().name());
    // The square of a greater value would overflow, and end the load.
    String finite = "(" + value + ") filter (where abs(cast(" + value + " as double)) < 1e150)";
    return switch (rule.measure()) {
      case ROWS -> "count(*)";
      case MEAN -> "avg" + finite;
      case SPREAD -> "stddev_samp" + finite;
      case NULL_RATIO -> "avg(cast(" + value + " is null as integer))";
    };
  }

  private List<Double> earlier(Drift rule) {
    return workspace
        .database()
        .list(
            "select value from etl.batch_figures where target_id = ? and input = ? and figure = ?"
                + " order by load_id desc limit "
                + rule.loads(),
            row -> row.getDouble(1),
            target.id(),
            feed.name(),
            nameOf(rule));
  }

  /** It stays when the column is renamed. */
  private String nameOf(Drift rule) {
    return Screen.word(rule.measure())
        + (rule.column() == null ? "" : " " + target.originalName(rule.column()));
  }

  private static Optional<String> compare(Drift rule, double now, List<Double> earlier) {
    long alike =
        earlier.stream()
            .filter(then -> {
              double allowed = Math.max(rule.tolerance(), Math.abs(then) * rule.percent() / 100);
              // Doubles take 0.15 - 0.1 for a little over 0.05.
              return Math.abs(now - then) <= allowed + Math.abs(then) * 1e-9;
            })
            .count();
    if (alike >= PRECEDENTS) {
      return Optional.empty();
    }
    List<Double> sorted = earlier.stream().sorted().toList();
    return Optional.of(
        rule.figure()
            + " is "
            + shown(now)
            + ", and was from "
            + shown(sorted.get(0))
            + " to "
            + shown(sorted.get(sorted.size() - 1))
            + " in the last "
            + sorted.size()
            + " loads");
  }

  private static String shown(double figure) {
    BigDecimal exact = BigDecimal.valueOf(figure);
    return (Math.abs(figure) < 1000
            ? exact.round(new MathContext(4))
            : exact.setScale(0, RoundingMode.HALF_UP))
        .stripTrailingZeros()
        .toPlainString();
  }
}
