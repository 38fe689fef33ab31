/** Runs loads as a BPMN process, and owns a project's files while it does. */
package io.starwright.workflows;
