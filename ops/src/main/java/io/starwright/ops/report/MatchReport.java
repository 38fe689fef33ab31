package io.starwright.ops.report;

import io.starwright.warehouse.overview.DoubtfulPair;
import io.starwright.warehouse.overview.Slice;
import io.starwright.warehouse.overview.Words;
import io.starwright.warehouse.sql.Listing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Doubtful pairs, for people and for scripts. */
public final class MatchReport {

  private MatchReport() {}

  public static String text(Slice.Of<DoubtfulPair> pairs) {
    List<String> paragraphs = new ArrayList<>();
    for (DoubtfulPair pair : pairs.items()) {
      paragraphs.add(
          TextTable.of(
              new Listing(
                  List.of("score " + pair.score(), pair.one(), pair.other(), "by " + pair.rule()),
                  pair.columns().stream()
                      .map(column ->
                          Arrays.<@Nullable String>asList(
                              column.column(), column.one(), column.other(), column.why()))
                      .toList())));
    }
    paragraphs.add(
        pairs.total() == 0
            ? "No pair is in doubt here."
            : pairs.items().size() + " of " + Words.counted(pairs.total(), "pair") + ".");
    return TextReport.join(paragraphs);
  }

  public static ObjectNode json(DoubtfulPair pair) {
    return OperatorJson.object()
        .put("one", pair.one())
        .put("other", pair.other())
        .put("score", pair.score())
        .put("rule", pair.rule())
        .put("load_id", pair.loadId())
        .putPOJO("columns", pair.columns());
  }
}
