package io.starwright.warehouse.modelling;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import io.starwright.warehouse.profile.ColumnProfile;
import io.starwright.warehouse.profile.Inclusion;
import io.starwright.warehouse.profile.NameWords;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What one dimension or fact reads: a source table, and those that are joined to it. */
final class Selection {
  private static final int MOST_JOINS = 8;
  private static final int DEEPEST_JOIN = 3;

  /**
   * One table of the selection.
   *
   * @param path the names of the tables that lead to it, its own included
   */
  record Member(Subject subject, String alias, List<String> path) {}

  /** One column of a member. */
  record Pick(Member member, ColumnProfile column) {}

  final Member base;
  private final List<Member> members = new ArrayList<>();
  private final List<String> joins = new ArrayList<>();
  private final Namer aliases;

  Selection(Subject subject) {
    // An alias that is the source's name would make its columns look like the source's tables.
    this.aliases =
        new Namer("t", List.of(subject.name().substring(0, subject.name().indexOf('.'))));
    this.base =
        new Member(
            subject, aliases.name(subject.noun().singular().snakeCase()), List.of(subject.name()));
    members.add(base);
  }

  List<Member> members() {
    return List.copyOf(members);
  }

  /** Joins the tables that links lead to, the nearest first, where that cannot repeat a row. */
  void follow(Roles roles, Predicate<Subject> isWanted) {
    for (int i = 0; i < members.size() && base.subject().snapshotKey().isEmpty(); i++) {
      Member from = members.get(i);
      for (Inclusion link : from.subject().outwardLinks()) {
        roles
            .parentOf(link)
            .filter(parent -> parent.isUnique(link.parentColumns()) && isWanted.test(parent))
            .filter(parent -> !from.path().contains(parent.name()))
            .filter(parent -> joins.size() < MOST_JOINS && from.path().size() <= DEEPEST_JOIN)
            .ifPresent(parent -> join(from, link, parent));
      }
    }
  }

  private void join(Member from, Inclusion link, Subject parent) {
    String role = roleOf(from.subject(), link, parent.noun().singular().snakeCase());
    boolean isTaken = members.stream().anyMatch(member -> member.alias().equals(role));
    Member member =
        new Member(
            parent,
            aliases.name(isTaken ? from.alias() + "_" + role : role),
            concat(from.path(), List.of(parent.name())));
    members.add(member);
    joins.add(
        "left join "
            + relation(member)
            + " on "
            + IntStream.range(0, link.columns().size())
                .mapToObj(i ->
                    equality(
                        pick(member, link.parentColumns().get(i)),
                        pick(from, link.columns().get(i))))
                .collect(joining(" and ")));
  }

  /** What a link is called: by its target, unless the table has several links to that. */
  static String roleOf(Subject from, Inclusion link, String target) {
    return from.links.stream()
                .filter(other -> other.parentTable().equals(link.parentTable()))
                .count()
            > 1
        ? NameWords.of(link.columns().get(0)).withoutIdentifier().snakeCase()
        : target;
  }

  static Pick pick(Member member, String column) {
    return new Pick(member, member.subject().profile.column(column));
  }

  /** A query sees text, in which 3.0 is not 3. */
  private static String equality(Pick key, Pick value) {
    boolean needsCast =
        Stream.of(key, value)
            .filter(side -> side.column().type().isNumber())
            .flatMap(side -> side.column().patterns().stream())
            .anyMatch(shape -> shape.pattern().endsWith("9.9"));
    return Stream.of(key, value)
        .map(side -> needsCast ? "try_cast(" + column(side) + " as bigint)" : column(side))
        .collect(joining(" = "));
  }

  private static String relation(Member member) {
    String name = member.subject().name();
    return name.substring(0, name.indexOf('.') + 1)
        + quote(member.subject().profile.shortName())
        + " "
        + quote(member.alias());
  }

  private static String column(Pick pick) {
    return quote(pick.member().alias()) + "." + quote(pick.column().name());
  }

  /**
   * Whether it takes a query: to join, or to read a word as null in some columns only. Dated files
   * never get one, since it would read them as one extract.
   */
  boolean needsQuery() {
    return !joins.isEmpty()
        || (base.subject().snapshotKey().isEmpty()
            && base.subject().columns.stream()
                .anyMatch(column -> !NullRules.ofColumn(column).isEmpty()));
  }

  /** The columns of a member that can be read. A query cannot name one that was renamed. */
  List<Pick> picks(Member member) {
    return member.subject().columns.stream()
        .filter(column -> !needsQuery() || member.subject().hasAll(List.of(column.name())))
        .map(column -> new Pick(member, column))
        .toList();
  }

  /** The lines of the query that gives some columns under their names. */
  List<String> query(Map<Pick, String> names) {
    List<String> lines = new ArrayList<>(List.of("select"));
    int left = names.size();
    for (Map.Entry<Pick, String> named : names.entrySet()) {
      String value = column(named.getKey());
      for (String word : NullRules.ofColumn(named.getKey().column())) {
        value = "nullif(" + value + ", " + literal(word) + ")";
      }
      boolean keepsName =
          value.equals(column(named.getKey()))
              && named.getKey().column().name().equals(named.getValue());
      lines.add(
          "  "
              + value
              + (keepsName ? "" : " as " + quote(named.getValue()))
              + (--left > 0 ? "," : ""));
    }
    lines.add("from " + relation(base));
    lines.addAll(joins);
    return lines;
  }
}
