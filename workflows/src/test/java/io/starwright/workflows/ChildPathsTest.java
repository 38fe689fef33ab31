package io.starwright.workflows;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringReader;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

/** The short cut serves the whole process, users' routes included, so it must change no answer. */
class ChildPathsTest {

  @ParameterizedTest
  @ValueSource(strings = {"a", "b|a", "none", "b/a", "*", "a[2]"})
  void findsWhatJavasOwnXPathFinds(String path) throws Exception {
    Node root =
        DocumentBuilderFactory.newDefaultNSInstance()
            .newDocumentBuilder()
            .parse(
                new InputSource(
                    new StringReader(
                        "<r xmlns:x='urn:x'><a/>a<b><a/></b><x:a/><a"
                            + " xmlns='urn:y'/><?a?><A/><a/></r>")))
            .getDocumentElement();

    assertThat(find(new ChildPaths(), path, root))
        .isEqualTo(find(XPathFactory.newDefaultInstance(), path, root));
  }

  private static List<Node> find(XPathFactory factory, String path, Node parent)
      throws XPathExpressionException {
    NodeList nodes = (NodeList) factory.newXPath().evaluate(path, parent, XPathConstants.NODESET);
    return IntStream.range(0, nodes.getLength()).mapToObj(nodes::item).toList();
  }
}
