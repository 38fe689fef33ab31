package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;
import static io.starwright.warehouse.sql.Sql.within;
import static io.starwright.warehouse.sql.Sql.without;

import io.starwright.config.model.Column;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.Hierarchy;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Reference;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.ledger.Balance;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.quality.Intake;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One dimension's part in a load. It first {@linkplain #observe observes}; then facts say what they
 * need of it; then it {@linkplain #survey says} what it needs of other dimensions; then it
 * {@linkplain #version derives versions}, which facts look up.
 */
public final class DimensionLoad {

  private static final List<String> MEMBER = List.of("_member_id");
  private static final String NO_MEMBERS = "select cast(null as bigint) as _member_id where false";

  private final Workspace workspace;
  private final Database database;
  private final Target target;
  private final Dimension dimension;
  private final Versions versions;
  private final KeyMap keys;
  private final Settlements settlements;
  private final Members members;
  private final AliasList aliases;
  private final List<Observations> inputs;
  private final NaturalKeys naturalKeys;
  private final Map<List<Column>, AlternateKeys> alternateKeys = new LinkedHashMap<>();
  private final Directory directory;
  private final KnownKeys knownKeys;

  private final @Nullable FirstFacts firstFacts;
  private final List<Observations> mains;
  private final Optional<Linkage> linkage;
  private final Outriggers outriggers;
  private final List<Referral> referrals;
  private final Observer observer;

  /** Queries of the members that dimensions need placeholders for. */
  private final List<String> referredTo = new ArrayList<>();

  private @Nullable Rows adopted;
  private @Nullable Surveyed surveyed;

  /**
   * The real members whose own rows have changed, as they were derived to see whom they name.
   *
   * @param scope null for all
   */
  private record Surveyed(@Nullable Rows scope, Rows versions) {}

  /** Takes the loads of the dimensions that it refers to. */
  public DimensionLoad(
      Workspace workspace,
      Target target,
      Dimension dimension,
      Map<String, Long> systemIds,
      Function<Dimension, DimensionLoad> others) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.target = target;
    this.dimension = dimension;
    this.versions = new Versions(workspace, target, dimension);
    this.keys = new KeyMap(database, target, dimension);
    this.settlements = new Settlements(workspace, target, dimension);

    this.inputs =
        dimension.inputs().stream()
            .map(input -> new Observations(workspace, target, dimension, input, versions.draft()))
            .toList();
    // Reports list what becomes of the members right after the inputs that bring them.
    workspace.findings().tally(dimension.table());
    this.mains = inputs.stream().filter(input -> input.input().isMain()).toList();
    this.members = new Members(workspace, dimension, mains, keys, settlements, systemIds);
    this.linkage =
        dimension.isMatched()
            ? Optional.of(new Linkage(workspace, target, dimension))
            : Optional.empty();
    this.aliases = new AliasList(workspace, target, dimension);
    this.naturalKeys = new NaturalKeys(database, keys, this::realMembers);
    this.directory = new Directory(workspace, target, dimension, versions, keys, naturalKeys);
    this.knownKeys = new KnownKeys(workspace, target, dimension, mains, versions.draft());

    this.firstFacts =
        dimension.tracking() == Dimension.Tracking.AFTER_FIRST_FACT ? new FirstFacts(target) : null;
    this.outriggers = new Outriggers(workspace, dimension, others);
    this.observer =
        new Observer(workspace, dimension, inputs, aliases, keys, knownKeys, outriggers);
    this.referrals =
        concat(
            outriggers.referrals(), dimension.hierarchies().stream().map(this::toParent).toList());
  }

  private Referral toParent(Hierarchy hierarchy) {
    return new Referral(
        database,
        this,
        naturalKeys,
        hierarchy.parent().stream().<Origin>map(Origin.Declared::new).toList(),
        hierarchy.missing());
  }

  public Dimension dimension() {
    return dimension;
  }

  public Directory directory() {
    return directory;
  }

  public Observer observer() {
    return observer;
  }

  public Target target() {
    return target;
  }

  /** The changes to the dimension's table. */
  public Draft draft() {
    return versions.draft();
  }

  public List<Intake> intakes() {
    return Stream.concat(inputs.stream().map(Observations::intake), aliases.intake().stream())
        .toList();
  }

  /** The keys by which a reference names members. */
  public MemberKeys keysFor(Reference.ToMember role) {
    return role.usesAlternateKey()
        ? alternateKeys.computeIfAbsent(
            role.match(),
            columns ->
                new AlternateKeys(
                    database,
                    target,
                    columns,
                    members::holdings,
                    () -> settlements.owners(columns, keys, this::realMembers)))
        : naturalKeys;
  }

  public MemberKeys naturalKeys() {
    return naturalKeys;
  }

  private String realMembers() {
    return members.real();
  }

  /** True where no member has some values as its key. */
  public String lacks(List<String> values) {
    return knownKeys.lacks(values);
  }

  /** Takes over the rows and keys of a table that something else has kept. */
  public void adopt(Adoption adoption) {
    adopted = adoption.takeOver(workspace, keys, inputs);
  }

  /** Merges the rows that were read into the retained observations. */
  public void observe() {
    observer.observe();
    linkage.ifPresent(records -> records.match(mains, keys));
    members.registerDeclared();
    aliases.apply(keys, settlements.aliases(keys, this::realMembers));
    if (isFirstList()) {
      naturalKeys.assumeNoneAbsent();
    }
  }

  /**
   * Whether all that is known of the dimension is what its one input has just listed, each key for
   * itself.
   */
  private boolean isFirstList() {
    return target.isNew()
        && inputs.size() == 1
        && adopted == null
        && inputs.get(0).snapshots().isEmpty()
        && keys.isIdentity();
  }

  /** Whether the load derives all members again, as opposed to those that it has touched. */
  public boolean isDerivedWhole() {
    return target.isRedefined() || outriggers.areRedefined();
  }

  /**
   * Finds the members that its own name and that are missing. Those dimensions that refer to this
   * one must have done so before.
   */
  public void survey(List<Demand> demands) {
    if (referrals.isEmpty()) {
      if (target.isRedefined() && !target.isNew()) {
        // It may have had references until now.
        new MissingList(workspace, target.id(), "rows").update(List.of());
      }
      return;
    }
    Rows scope = scope(touched(demands));
    Rows derived = database.work("derived", "select * from " + derive(scope) + " d");
    surveyed = new Surveyed(scope, derived);
    referrals.forEach(referral -> referral.register(derived));
    List<MissingList.Lack> lacks = new ArrayList<>();
    for (Referral referral : referrals) {
      String select = "select _member_id, " + names(referral.columns()) + " from ";
      List<String> all = new ArrayList<>(List.of(select + derived + " d"));
      if (scope != null) {
        all.add(select + without(versions.stored(), scope, MEMBER) + " d where not is_inferred");
      }
      List<Observations> readers = inputs.stream().filter(referral::isReadBy).toList();
      referral
          .survey(
              unionAll(all),
              keys.withMembers(Observations.union(readers.containsAll(mains) ? mains : readers)))
          .ifPresent(lacks::add);
    }
    lacks.forEach(
        lack -> Stream.ofNullable(lack.placeholders()).forEach(lack.dimension().referredTo::add));
    new MissingList(workspace, target.id(), "rows").update(lacks);
  }

  /** The members that some queries give; null if all are to be derived. */
  private @Nullable Rows scope(List<String> queries) {
    return isDerivedWhole()
        ? null
        : database.work("touched", "select distinct _member_id from " + unionAll(queries) + " t");
  }

  /** The relation of the versions of the real members in a scope. */
  private String derive(@Nullable Rows scope) {
    return new Derivation(workspace, dimension, inputs, members, isFirstList())
        .of(new History(dimension, target), scope, firstFacts == null ? null : firstFacts.all());
  }

  /** The same, with no second derivation of what the survey has derived. */
  private String deriveRest(@Nullable Rows scope) {
    if (surveyed == null) {
      return derive(scope);
    }
    Rows done = surveyed.scope();
    if (scope == null || done == null || scope.count() == done.count()) {
      return surveyed.versions().relation();
    }
    Rows rest = database.work("touched", "select * from " + without(scope, done, MEMBER) + " t");
    return unionAll(
        List.of(
            "select * from " + surveyed.versions() + " s", "select * from " + derive(rest) + " r"));
  }

  /**
   * Derives the versions of the members that the load has touched, after those of its outriggers.
   */
  public void version(List<Demand> demands) {
    Rows placeholders =
        database.work(
            "placeholders",
            "select distinct _member_id from "
                + unionAll(
                    concat(
                        List.of(NO_MEMBERS),
                        referredTo,
                        demands.stream()
                            .flatMap(demand -> Stream.ofNullable(demand.placeholders()))
                            .toList()))
                + " p");
    String inferred =
        "(select _member_id from " + versions.keysByStart().stored() + " v where is_inferred)";
    Rows scope =
        scope(
            concat(
                List.of(
                    "select _member_id from " + without(inferred, placeholders, MEMBER) + " unused",
                    "select _member_id from "
                        + without(placeholders, inferred, MEMBER)
                        + " wanted"),
                surveyed == null
                    ? touched(demands)
                    : Stream.ofNullable(surveyed.scope())
                        .map(done -> "select _member_id from " + done + " s")
                        .toList(),
                isDerivedWhole() ? List.of() : outriggers.unsettled(versions.stored())));
    if (target.isRedefined()) {
      versions.addSpecialMembers();
    }
    if (scope != null && scope.isEmpty()) {
      return;
    }
    History history = new History(dimension, target);
    String derived =
        sql("(select *, false as is_inferred from {real} r union all select *, true from"
                + " {placeholders} p)")
            .with("real", deriveRest(scope))
            .with(
                "placeholders",
                database.work(
                    "inferred",
                    members.placeholders(
                        scope == null ? placeholders : within(placeholders, scope, MEMBER),
                        history.attributes())))
            .text();
    Rows old =
        database.work(
            "old",
            "select * from "
                + (scope == null ? versions.stored() : within(versions.stored(), scope, MEMBER))
                + " o");
    versions.replace(
        outriggers.addKeys(derived, firstFacts == null ? null : firstFacts.all()),
        old,
        adopted != null
            ? adopted
            : target.needsRepair() ? versions.retainedKeys() : settlements.asPlaceholders(old));
  }

  /** Has the calendar cover the days that its versions point to. */
  public void cover(Calendar calendar) {
    if (calendar.startsEmpty()) {
      outriggers.cover(calendar, draft().future());
    } else {
      versions.written().ifPresent(rows -> outriggers.cover(calendar, rows));
    }
  }

  /**
   * The query of each {@code _member_id} whose versions have other keys, times or values in some
   * columns, or that a natural key has come or ceased to stand for.
   */
  public String membersChangedIn(List<String> columns) {
    return "select distinct _member_id from "
        + unionAll(concat(redirectedMembers(), versions.changedIn(columns)))
        + " m";
  }

  private List<String> redirectedMembers() {
    Rows redirected = naturalKeys.settle();
    return List.of(
        "select _member_id from " + redirected + " r", "select _key_id from " + redirected + " r");
  }

  /** Queries of the members whose versions may change by what is known of themselves. */
  private List<String> touched(List<Demand> demands) {
    List<String> touched = new ArrayList<>(List.of(NO_MEMBERS));
    for (Observations input : inputs) {
      input
          .touched()
          .forEach(query ->
              touched.add("select _member_id from " + keys.withMembers("(" + query + ")") + " t"));
      if (input.input().until() != null) {
        touched.add(
            sql("select _member_id from {rows} o where _until > {before} and _until <= {now}")
                .with("rows", keys.withMembers(input.draft().stored()))
                .with("before", workspace.previousHorizon())
                .with("now", workspace.horizon())
                .text());
      }
    }
    settlements.settle(() -> members.onlyFilled()).ifPresent(touched::add);
    linkage.ifPresent(records -> records.publish(keys, naturalKeys.settle()));
    touched.addAll(redirectedMembers());
    alternateKeys.values().forEach(AlternateKeys::settle);
    if (firstFacts != null) {
      touched.add("select _member_id from " + firstFacts.update(demands) + " f");
    }
    return touched;
  }

  /** What must agree once the load's rows are written. */
  public List<Balance> balances() {
    return concat(
        inputs.stream().flatMap(input -> input.balance().stream()).toList(),
        outriggers.balances(draft()));
  }
}
