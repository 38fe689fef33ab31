package io.starwright.warehouse.input;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.numbered;

import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Lookup;
import io.starwright.warehouse.ledger.Lookups;
import io.starwright.warehouse.ledger.Lookups.Answer;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.matching.Nearest;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Answers each key with the row of a reference list whose key is most like it. */
final class FuzzyInquiry implements Lookups.Inquiry {
  private record Hit(int key, int row, String score) {}

  private record Searchable(Lookups.Listing listing, Nearest nearest) {}

  private final Workspace workspace;
  private final Database work;
  private final Lookup lookup;
  private final double threshold;
  private final List<String> wanted;
  private final List<String> parts;
  private final List<String> listed;
  private final Lookups.ListInquiry inquiry;
  private @Nullable Searchable list;

  FuzzyInquiry(Workspace workspace, Lookups.Question question, double threshold) {
    this.workspace = workspace;
    this.work = workspace.database().workArea();
    this.lookup = question.lookup();
    this.threshold = threshold;
    this.wanted = question.columns();
    this.parts = numbered("_part", lookup.key().size());
    this.listed =
        concat(
            lookup.key(),
            wanted.stream()
                .filter(name -> !name.equals(Lookup.SCORE) && !lookup.key().contains(name))
                .distinct()
                .toList());
    this.inquiry = workspace.lookups().openList(lookup, listed);
  }

  @Override
  public List<Answer> ask(List<List<String>> keys) {
    if (list == null) {
      list = inquiry.read().map(this::searchable).orElse(null);
    }
    Searchable searched = list;
    if (searched == null) {
      return Collections.nCopies(keys.size(), new Answer.Unanswered());
    }
    Rows asked = upload(keys);
    Rows best = searched.nearest().to(asked);
    Map<Integer, Answer> answers = new HashMap<>();
    for (Hit hit :
        work.list(
            "select _left, _right, cast(cast(_score as decimal(4,3)) as varchar) from " + best,
            row -> new Hit(row.getInt(1), row.getInt(2), row.getString(3)))) {
      // To pick between rows that are equally near would be to guess.
      answers.merge(
          hit.key(),
          answer(hit, searched.listing()),
          (one, other) -> one.equals(other) ? one : new Answer.Unknown());
    }
    work.discard(best);
    work.discard(asked);
    return IntStream.range(0, keys.size())
        .mapToObj(key -> answers.getOrDefault(key, new Answer.Unknown()))
        .toList();
  }

  private Searchable searchable(Lookups.Listing listing) {
    Rows keys = upload(listing.rows());
    Nearest nearest = new Nearest(work, keys, parts, threshold, workspace.project().equivalences());
    work.discard(keys);
    return new Searchable(listing, nearest);
  }

  /** The key that each row starts with, under the row's index. */
  private Rows upload(List<? extends List<? extends @Nullable String>> rows) {
    List<List<@Nullable Object>> keys = new ArrayList<>();
    for (List<? extends @Nullable String> row : rows) {
      List<@Nullable Object> key = new ArrayList<>(row.subList(0, parts.size()));
      key.add((long) keys.size());
      keys.add(key);
    }
    return work.upload(
        "keys",
        concat(
            parts.stream().map(part -> SqlColumn.of(part, ColumnType.TEXT)).toList(),
            SqlColumn.parse("_key_id bigint")),
        keys);
  }

  private Answer answer(Hit hit, Lookups.Listing listing) {
    List<@Nullable String> row = listing.rows().get(hit.row());
    List<@Nullable String> values = new ArrayList<>();
    for (String column : wanted) {
      values.add(column.equals(Lookup.SCORE) ? hit.score() : row.get(listed.indexOf(column)));
    }
    return new Answer.Found(values, listing.provenance());
  }

  @Override
  public Optional<String> outage() {
    return inquiry.outage();
  }
}
