package io.starwright.config.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Old natural keys that stand for a member with another key. */
public record Aliases(List<Pair> listed, @Nullable Lookup lookup) {

  /** An alias written in the model, as the text of each key part. */
  public record Pair(List<String> key, List<String> member) {}

  /** Aliases that a source table holds: the columns of the old key, and of the member's key. */
  public record Lookup(Input input, List<Origin> key, List<Origin> member, RowRules rules) {}

  public boolean isEmpty() {
    return listed.isEmpty() && lookup == null;
  }
}
