package io.starwright.workflows;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import javax.xml.xpath.XPath;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import javax.xml.xpath.XPathFactoryConfigurationException;
import javax.xml.xpath.XPathFunctionResolver;
import javax.xml.xpath.XPathVariableResolver;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;

/**
 * Java's own XPath, with a short cut for an element's children by name. MyBatis asks that for each
 * of Flowable's many hundred statements, and Java's own walks the whole document every time, which
 * is a fifth of the start.
 */
public final class ChildPaths extends XPathFactory {

  private static final Pattern CHILDREN = Pattern.compile("\\w+(\\|\\w+)*");

  private final XPathFactory usual = XPathFactory.newDefaultInstance();

  @Override
  public XPath newXPath() {
    XPath full = usual.newXPath();
    return (XPath)
        Proxy.newProxyInstance(
            ChildPaths.class.getClassLoader(),
            new Class<?>[] {XPath.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals("evaluate")
                  && arguments.length == 3
                  && XPathConstants.NODESET.equals(arguments[2])
                  && arguments[0] instanceof String path
                  && CHILDREN.matcher(path).matches()
                  && arguments[1] instanceof Node parent) {
                return children(parent, List.of(path.split("\\|", -1)));
              }
              try {
                return method.invoke(full, arguments);
              } catch (InvocationTargetException e) {
                throw requireNonNull(e.getCause());
              }
            });
  }

  private static NodeList children(Node parent, List<String> names) {
    List<Node> found = new ArrayList<>();
    for (Node child = parent.getFirstChild(); child != null; child = child.getNextSibling()) {
      if (child.getNodeType() == Node.ELEMENT_NODE
          && child.getNamespaceURI() == null
          && names.contains(child.getNodeName())) {
        found.add(child);
      }
    }
    return new NodeList() {
      @Override
      public @Nullable Node item(int index) {
        return index >= 0 && index < found.size() ? found.get(index) : null;
      }

      @Override
      public int getLength() {
        return found.size();
      }
    };
  }

  @Override
  public boolean isObjectModelSupported(String model) {
    return usual.isObjectModelSupported(model);
  }

  @Override
  public void setFeature(String name, boolean value) throws XPathFactoryConfigurationException {
    usual.setFeature(name, value);
  }

  @Override
  public boolean getFeature(String name) throws XPathFactoryConfigurationException {
    return usual.getFeature(name);
  }

  @Override
  public void setXPathVariableResolver(XPathVariableResolver resolver) {
    usual.setXPathVariableResolver(resolver);
  }

  @Override
  public void setXPathFunctionResolver(XPathFunctionResolver resolver) {
    usual.setXPathFunctionResolver(resolver);
  }
}
