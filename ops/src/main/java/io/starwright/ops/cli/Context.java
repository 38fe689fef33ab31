package io.starwright.ops.cli;

import io.starwright.workflows.Flow;

/** What every command is made with. */
record Context(Terminal terminal, Flow flow) {}
