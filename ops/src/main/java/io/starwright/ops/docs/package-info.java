/** The documentation site of a project, for a folder and for the console. */
package io.starwright.ops.docs;
