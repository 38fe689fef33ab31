package io.starwright.config.syntax;

import static java.util.Objects.requireNonNull;

import io.starwright.config.model.Accents;
import io.starwright.config.model.ModelText;
import io.starwright.config.model.Project;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.composer.Composer;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/**
 * Reads YAML against the {@link Grammar}. Values stay text, so that {@code 007} and {@code no}
 * survive.
 */
public final class YamlReader {

  private static final String ENVIRONMENTS = "environments";

  private static final String SOURCES = "sources";
  private static final Set<String> ABOUT_THE_OUTSIDE =
      Set.of(
          SOURCES,
          ENVIRONMENTS,
          "warehouse",
          "mail",
          "console",
          "hooks",
          "marts",
          "lineage",
          "workflow",
          "models");

  private final ModelText text;
  private final Map<String, Integer> firstLines = new HashMap<>();
  private final Variables variables;

  /** Whether the values being read are only checked, and their variables need not be set. */
  private boolean isDormant;

  /**
   * Whether they name things outside the project, such as files, and so must keep their very
   * characters.
   */
  private boolean isVerbatim = true;

  private final Problems problems;

  public YamlReader(ModelText text, Variables variables, Problems problems) {
    this.text = text;
    this.variables = variables;
    this.problems = problems;
  }

  /** The entries of the main file's {@code models}, which must be known before the rest is read. */
  public List<Entry> modelPatterns() {
    ModelText.File main = text.files().get(0);
    String name = ModelGrammar.MODELS.name();
    return Optional.of(main)
        .filter(file -> file.text().contains(name))
        .flatMap(this::compose)
        .flatMap(root -> Overlay.child(root, name))
        .map(node -> read(name, line(node), node, ModelGrammar.MODELS.shape()).children())
        .orElse(List.of());
  }

  /** What each file says in the environment in force. Empty if any of them is no YAML. */
  public List<Entry> read() {
    List<Node> roots = text.files().stream().flatMap(file -> compose(file).stream()).toList();
    if (roots.size() < text.files().size()) {
      return List.of();
    }
    Optional<Node> changes = environmentIn(roots.get(0));
    Optional<Node> connections =
        changes.flatMap(environment -> Overlay.child(environment, SOURCES));
    Set<String> elsewhere = new HashSet<>();
    List<Entry> files = new ArrayList<>();
    for (int i = 1; i < roots.size(); i++) {
      List<String> own = Overlay.child(roots.get(i), SOURCES).map(Overlay::names).orElse(List.of());
      elsewhere.addAll(own);
      Node model =
          Overlay.changing(
              roots.get(i),
              SOURCES,
              sources ->
                  connections
                      .map(all -> Overlay.of(sources, Overlay.only(all, own::contains)))
                      .orElse(sources));
      files.add(
          read("the model", firstLineOf(text.files().get(i).name()), model, ModelGrammar.file()));
    }
    Node main =
        changes
            .map(environment ->
                Overlay.changing(
                    environment,
                    SOURCES,
                    all -> Overlay.only(all, name -> !elsewhere.contains(name))))
            .map(environment -> Overlay.of(withoutDownstream(roots.get(0)), environment))
            .orElse(roots.get(0));
    files.add(0, read("the model", 1, main, Grammar.PROJECT));
    return List.copyOf(files);
  }

  /**
   * An environment has only those that it names itself, so that a test never reaches a live mart.
   */
  private static Node withoutDownstream(Node root) {
    return Overlay.changing(
        Overlay.only(
            root,
            name ->
                !name.equals(DownstreamGrammar.MARTS.name())
                    && !name.equals(DownstreamGrammar.LINEAGE.name())),
        "hooks",
        hooks -> Overlay.only(hooks, name -> !name.equals(DownstreamGrammar.REFRESH.name())));
  }

  private Optional<Node> compose(ModelText.File file) {
    LoadSettings settings =
        LoadSettings.builder()
            .setLabel(file.name())
            .setSchema(new CoreSchema())
            .setMaxAliasesForCollections(1000)
            .build();
    int first = firstLineOf(file.name());
    try {
      Optional<Node> root =
          new Composer(settings, new BoundedParser(settings, file.text())).getSingleNode();
      if (root.isEmpty()) {
        problems.add(
            first,
            "the file is empty",
            "describe the "
                + (first == 1 ? "project" : "model")
                + ": name, sources, dimensions and facts");
      }
      return root;
    } catch (BoundedParser.Excess e) {
      problems.add(
          e.getProblemMark().map(this::line).orElse(first),
          "the file cannot be read: " + e.getProblem(),
          "write that part more simply");
    } catch (MarkedYamlEngineException e) {
      String context =
          e.getContextMark()
              .map(mark -> " (" + e.getContext() + " from line " + (mark.getLine() + 1) + ")")
              .orElse("");
      problems.add(
          e.getProblemMark().map(this::line).orElse(first),
          "not valid YAML: " + e.getProblem() + context,
          remedyFor(file));
    } catch (YamlEngineException e) {
      problems.add(first, "not valid YAML: " + e.getMessage(), "save the file as plain UTF-8 text");
    }
    return Optional.empty();
  }

  /**
   * Text that was copied from a page often has what only looks like a space, or the fence of its
   * listing.
   */
  private static String remedyFor(ModelText.File file) {
    List<String> lines = file.text().lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).matches(" *(-|[\\w.]+:)?\u00A0.*")) {
        return "line " + (i + 1) + " has a no-break space; type a plain one in its place";
      }
      if (lines.get(i).startsWith("```")) {
        return "remove the ``` on line " + (i + 1);
      }
    }
    return "indent with spaces, and put quotes around a value that holds any of : * { } [ ] #";
  }

  private Optional<Node> environmentIn(Node root) {
    String chosen = Variables.environmentIn(variables.values());
    Optional<Node> all = Overlay.child(root, ENVIRONMENTS);
    Optional<Node> changes = all.flatMap(environments -> Overlay.child(environments, chosen));
    if (!chosen.isEmpty() && changes.isEmpty()) {
      problems.unknown(
          all.map(this::line).orElse(1),
          "environment",
          chosen,
          all.map(Overlay::names).orElse(List.of()));
    }
    return changes;
  }

  private Entry read(String name, int line, Node node, Shape shape) {
    if (shape instanceof Shape.Section section) {
      return section(name, line, node, section);
    }
    if (shape instanceof Shape.Named named) {
      List<Entry> entries = new ArrayList<>();
      for (Pair pair : pairs(name, line, node)) {
        entries.add(read(pair.key(), pair.line(), pair.value(), named.entry()));
      }
      return Entry.group(name, line, entries);
    }
    if (shape instanceof Shape.ListOf list) {
      List<Node> items =
          node instanceof SequenceNode sequence
              ? sequence.getValue()
              : isBlank(node) ? List.of() : List.of(node);
      return Entry.group(
          name,
          line,
          items.stream().map(item -> read(name, line(item), item, list.element())).toList());
    }
    if (!(node instanceof ScalarNode scalar)) {
      problems.add(
          line,
          "'" + name + "' takes a single value",
          "put quotes around a value that starts with [ or {");
      return Entry.malformed(name, line);
    }
    if (isBlank(node)) {
      problems.add(line, "'" + name + "' has no value", "give it one, or remove the line");
      return Entry.malformed(name, line);
    }
    if (isDormant && Variables.occurIn(scalar.getValue())) {
      return Entry.value(name, line, scalar.getValue());
    }
    return variables
        .expand(scalar.getValue(), line, problems)
        .filter(text -> fits(name, line, text, shape))
        .map(text -> isVerbatim ? text : Accents.joined(text))
        .map(text -> Entry.value(name, line, text).expandedFrom(scalar.getValue()))
        .orElseGet(() -> Entry.malformed(name, line));
  }

  private Entry section(String name, int line, Node node, Shape.Section section) {
    Map<String, Shape.Setting> settings = new LinkedHashMap<>();
    section.settings().forEach(setting -> settings.put(setting.name(), setting));
    boolean isShort =
        section.shortFor() != null && !(node instanceof MappingNode) && !isBlank(node);
    List<Pair> pairs =
        isShort
            ? List.of(new Pair(requireNonNull(section.shortFor()), line, node))
            : pairs(name, line, node);
    List<Entry> entries = new ArrayList<>();
    List<Entry> mistyped = new ArrayList<>();
    for (Pair pair : pairs) {
      Shape.Setting setting = settings.get(pair.key());
      if (setting != null) {
        boolean wasDormant = isDormant;
        isDormant |= pair.key().equals(ENVIRONMENTS);
        boolean wasVerbatim = isVerbatim;
        isVerbatim =
            name.equals("the model")
                ? ABOUT_THE_OUTSIDE.contains(pair.key())
                : isVerbatim && !pair.key().equals("nulls");
        entries.add(read(pair.key(), pair.line(), pair.value(), setting.shape()));
        isDormant = wasDormant;
        isVerbatim = wasVerbatim;
      } else if (section.title().equals("model")
          && Grammar.PROJECT.settings().stream()
              .anyMatch(other -> other.name().equals(pair.key()))) {
        problems.add(
            pair.line(),
            "'" + pair.key() + "' is a setting of the whole project",
            "move it to " + Project.FILE_NAME);
      } else {
        problems.unknown(pair.line(), section.title() + " setting", pair.key(), settings.keySet());
        // The setting that was meant counts as written, so that one slip gives one message.
        Problems.nearest(pair.key(), settings.keySet())
            .filter(near -> Problems.isSlipFor(pair.key(), near))
            .ifPresent(near -> mistyped.add(Entry.malformed(near, pair.line())));
      }
    }
    entries.addAll(mistyped);
    Entry entry = Entry.group(name, line, entries);
    if (isShort || node instanceof MappingNode || isBlank(node)) {
      for (Shape.Setting setting : section.settings()) {
        if (setting.required()
            && !entry.get(setting.name()).isWritten()
            && (setting.unless() == null || !entry.get(setting.unless()).isWritten())) {
          problems.add(
              line,
              "'" + name + "' lacks '" + setting.name() + "'",
              "add " + setting.name() + ": " + setting.description());
        }
      }
    }
    return entry;
  }

  private record Pair(String key, int line, Node value) {}

  private List<Pair> pairs(String name, int line, Node node) {
    if (!(node instanceof MappingNode mapping)) {
      if (!isBlank(node)) {
        problems.add(
            line,
            "'" + name + "' takes entries of the form name: value",
            "write them indented below it, or inside { }");
      }
      return List.of();
    }
    Map<String, Pair> pairs = new LinkedHashMap<>();
    @Nullable Pair previous = null;
    for (NodeTuple tuple : mapping.getValue()) {
      int keyLine = line(tuple.getKeyNode());
      if (!(tuple.getKeyNode() instanceof ScalarNode key)) {
        problems.add(keyLine, "a name must be a single value", "put quotes around it");
        continue;
      }
      Pair pair = new Pair(Accents.joined(key.getValue()), keyLine, tuple.getValueNode());
      if (previous != null
          && previous.line() == keyLine
          && isBlank(pair.value())
          && isCutAtComma(previous.value())) {
        problems.add(
            keyLine,
            "inside { }, a comma ends the value of '" + previous.key() + "'",
            "put quotes around the whole value, as in \"decimal(12,2)\"");
        continue;
      }
      Pair first = pairs.putIfAbsent(pair.key(), pair);
      if (first != null) {
        problems.add(
            keyLine,
            "'"
                + pair.key()
                + "' is given twice, first on line "
                + (first.line() - firstLineOf(key.getStartMark().orElseThrow().getName()) + 1),
            "remove one of them");
      }
      previous = pair;
    }
    return List.copyOf(pairs.values());
  }

  private static boolean isCutAtComma(Node node) {
    return node instanceof ScalarNode scalar
        && scalar.isPlain()
        && scalar.getValue().lastIndexOf('(') > scalar.getValue().lastIndexOf(')');
  }

  private boolean fits(String name, int line, String text, Shape shape) {
    if (shape instanceof Shape.Choice choice
        && choice.words().stream().noneMatch(text::equalsIgnoreCase)) {
      problems.unknown(line, "value of '" + name + "':", text, choice.words());
      return false;
    }
    @Nullable String expected = null;
    if (shape instanceof Shape.Flag && !text.matches("(?i)true|false")) {
      expected = "true or false";
    } else if (shape instanceof Shape.Formatted formatted && !text.matches(formatted.regex())) {
      expected = formatted.expected();
    } else if (shape instanceof Shape.Quantity quantity && !isWithin(text, quantity)) {
      expected =
          (quantity.decimals() == 0 ? "a whole number" : "a number")
              + " from 0"
              + (quantity.maximum() == Long.MAX_VALUE ? " up" : " to " + quantity.maximum());
    }
    if (expected != null) {
      problems.add(line, "'" + text + "' is not a valid '" + name + "'", "write " + expected);
    }
    return expected == null;
  }

  private static boolean isWithin(String text, Shape.Quantity quantity) {
    if (!text.matches("\\d+(\\.\\d+)?")) {
      return false;
    }
    BigDecimal number = new BigDecimal(text);
    return number.scale() <= quantity.decimals()
        && number.compareTo(BigDecimal.valueOf(quantity.maximum())) <= 0;
  }

  private static boolean isBlank(Node node) {
    return node instanceof ScalarNode scalar && scalar.isPlain() && scalar.getValue().isEmpty();
  }

  private int line(Node node) {
    return node.getStartMark().map(this::line).orElse(1);
  }

  private int line(Mark mark) {
    return firstLineOf(mark.getName()) + mark.getLine();
  }

  private int firstLineOf(String file) {
    return firstLines.computeIfAbsent(file, text::firstLineOf);
  }
}
