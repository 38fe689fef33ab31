package io.starwright.workflows;

import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.xpath.XPathFactory;

/**
 * The reader of workbooks brings an XML parser that makes itself the whole process's default.
 * Flowable takes the default, and with that one refuses valid BPMN.
 */
final class XmlParsers {
  private XmlParsers() {}

  static void preferJavasOwn() {
    System.setProperty(
        XPathFactory.DEFAULT_PROPERTY_NAME + ":" + XPathFactory.DEFAULT_OBJECT_MODEL_URI,
        ChildPaths.class.getName());
    System.setProperty(
        XMLInputFactory.class.getName(), XMLInputFactory.newDefaultFactory().getClass().getName());
    System.setProperty(
        XMLOutputFactory.class.getName(),
        XMLOutputFactory.newDefaultFactory().getClass().getName());
  }
}
