package io.starwright.config.syntax;

import io.starwright.config.model.Link;
import io.starwright.config.model.ModelText;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import tools.jackson.databind.json.JsonMapper;

/** Keeps secrets out of the copies of a model that others can read. */
public final class Secrets {
  /** A table may well have a column called password, whose type must stay. */
  private static final Pattern SECRET =
      Pattern.compile(
          "(/environments/[^/]+)?/((warehouse(/ledger)?|mail|(sources|marts)/[^/]+)/password|warehouse/storage/(key|secret)|console/oidc/client_secret"
              + "|(sources/[^/]+|lineage)/headers/[^/]+|hooks/refresh/[^/]+/(body|command(/-)?|(headers|env)/[^/]+))");

  /** The path of a webhook is its secret. */
  private static final Pattern ENDPOINT =
      Pattern.compile("(/environments/[^/]+)?/(lineage|hooks/refresh/[^/]+)/url");

  private static final Pattern ADDRESS =
      Pattern.compile(
          "(/environments/[^/]+)?/(warehouse(/ledger)?/url|marts/[^/]+(/url)?|sources/[^/]+/(url|tables/[^/]+(/file)?))");

  private Secrets() {}

  /** The text of a project's files as the warehouse keeps it. */
  public static String mask(ModelText text) {
    return text.map(Secrets::mask).joined();
  }

  /** A valid model's text with each secret blotted out. It is still a valid model. */
  public static String mask(String yaml) {
    if (!Pattern.compile("(?i)password|secret|headers|url|marts|refresh").matcher(yaml).find()) {
      return yaml;
    }
    NavigableMap<Integer, ScalarNode> found = new TreeMap<>();
    IdentityHashMap<ScalarNode, String> replacements = new IdentityHashMap<>();
    new Compose(LoadSettings.builder().setMaxAliasesForCollections(1000).build())
        .composeString(yaml)
        .ifPresent(root -> search(root, "", replacements));
    replacements
        .keySet()
        .forEach(value ->
            found.put(
                yaml.offsetByCodePoints(0, value.getStartMark().orElseThrow().getIndex()), value));
    StringBuilder masked = new StringBuilder(yaml);
    found
        .descendingMap()
        .forEach((start, value) -> {
          int end = yaml.offsetByCodePoints(0, value.getEndMark().orElseThrow().getIndex());
          masked.replace(
              start,
              end,
              value.getAnchor().map(anchor -> "&" + anchor.getValue() + " ").orElse("")
                  + new JsonMapper().writeValueAsString(replacements.get(value))
                  + (yaml.charAt(end - 1) == '\n' ? "\n" : ""));
        });
    return masked.toString();
  }

  private static void search(Node node, String path, Map<ScalarNode, String> replacements) {
    if (node instanceof MappingNode mapping) {
      for (NodeTuple pair : mapping.getValue()) {
        search(
            pair.getValueNode(),
            path + "/" + ((ScalarNode) pair.getKeyNode()).getValue().replace('/', '_'),
            replacements);
      }
    } else if (node instanceof ScalarNode value && SECRET.matcher(path).matches()) {
      replacements.put(value, "***");
    } else if (node instanceof SequenceNode list) {
      list.getValue().forEach(item -> search(item, path + "/-", replacements));
    } else if (node instanceof ScalarNode value && ENDPOINT.matcher(path).matches()) {
      replacements.put(value, "https://masked.invalid");
    } else if (node instanceof ScalarNode value && ADDRESS.matcher(path).matches()) {
      // A reference to a secret is none, and its end may lie beyond what looks like the secret's.
      List<String> secrets =
          Link.secretsIn(value.getValue()).stream()
              .filter(secret -> !secret.matches("\\$\\{\\w+\\}|\\$\\{file:.*"))
              .toList();
      if (!secrets.isEmpty()) {
        replacements.put(
            value,
            secrets.stream()
                .reduce(value.getValue(), (text, secret) -> text.replace(secret, "xxx")));
      }
    }
  }
}
