/** What each load did and when, in files that can be read while it runs and after it is killed. */
package io.starwright.workflows.trace;
