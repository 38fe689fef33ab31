/**
 * The work behind the extract routes: from a table's pattern to rows staged in the warehouse's work
 * area.
 */
package io.starwright.routes.extract;
