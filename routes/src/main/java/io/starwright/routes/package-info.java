/** The Camel routes of a load. A message is a load, a table or a file, and never a row. */
package io.starwright.routes;
