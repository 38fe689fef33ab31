package io.starwright.routes.format;

import io.starwright.config.model.FileFormat;
import io.starwright.routes.files.Limits;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/**
 * XML, read as a stream. A row's attributes and child elements are its values, under their local
 * names.
 */
record XmlFile(String name, Path path, FileFormat.Xml format) implements Records {

  @Override
  public void forEach(Consumer<List<Value>> row) throws IOException {
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    // An entity could read a file of this machine, call another, or expand without end.
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    factory.setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "");
    // Java's own bound on depth is lower, and the one on entities counts each &amp; of a whole
    // file.
    factory.setProperty("jdk.xml.maxElementDepth", Limits.NESTING);
    factory.setProperty("jdk.xml.totalEntitySizeLimit", 0);
    factory.setProperty("jdk.xml.maxGeneralEntitySizeLimit", 0);
    factory.setProperty("jdk.xml.elementAttributeLimit", Limits.COLUMNS);
    try (RowMeter in = new RowMeter(name, new BufferedInputStream(Files.newInputStream(path)))) {
      readRows(factory.createXMLStreamReader(in), in, row);
    } catch (XMLStreamException e) {
      if (String.valueOf(e.getMessage()).contains("maxElementDepth")) {
        throw Limits.exceeded(name, Limits.NESTING, "levels of elements");
      }
      throw new LoadFailure(
          name
              + (e.getLocation() == null ? "" : " line " + e.getLocation().getLineNumber())
              + " is not valid XML: "
              + String.valueOf(e.getMessage()).replaceFirst("(?s).*Message: ", ""),
          e);
    }
  }

  private void readRows(XMLStreamReader xml, RowMeter meter, Consumer<List<Value>> row)
      throws XMLStreamException {
    Set<String> others = new TreeSet<>();
    boolean inRoot = false;
    boolean found = false;
    while (xml.hasNext()) {
      meter.restart();
      if (xml.next() != XMLStreamConstants.START_ELEMENT) {
        continue;
      }
      if (format.rows() == null ? inRoot : xml.getLocalName().equals(format.rows())) {
        RowValues values = new RowValues(name);
        readElement(xml, "", values);
        row.accept(values.all());
        found = true;
      } else if (inRoot
          && others.size() < 20
          && xml.getLocalName().equalsIgnoreCase(format.rows())) {
        others.add(xml.getLocalName());
      }
      inRoot = true;
    }
    if (!found && !others.isEmpty()) {
      throw new LoadFailure(
          name
              + " has no element '"
              + format.rows()
              + "', which 'rows' names. It has: "
              + String.join(", ", others));
    }
  }

  private void readElement(XMLStreamReader xml, String path, RowValues values)
      throws XMLStreamException {
    String column = path.isEmpty() ? xml.getLocalName() : path;
    String prefix = path.isEmpty() ? "" : path + ".";
    for (int i = 0; i < xml.getAttributeCount(); i++) {
      values.add(prefix + xml.getAttributeLocalName(i), xml.getAttributeValue(i), false);
    }
    StringBuilder text = new StringBuilder();
    boolean hasChildren = false;
    for (int event = xml.next(); event != XMLStreamConstants.END_ELEMENT; event = xml.next()) {
      if (event == XMLStreamConstants.START_ELEMENT) {
        hasChildren = true;
        readElement(xml, prefix + xml.getLocalName(), values);
      } else if (event == XMLStreamConstants.ENTITY_REFERENCE) {
        throw new XMLStreamException(
            "The entity &" + xml.getLocalName() + "; is not read.", xml.getLocation());
      } else if (event != XMLStreamConstants.COMMENT && xml.hasText()) {
        text.append(xml.getText());
      }
    }
    if (!text.toString().isBlank() || (!hasChildren && !path.isEmpty())) {
      values.add(column, text.toString().strip(), false);
    }
  }
}
