package io.starwright.workflows;

import io.starwright.routes.files.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A workflow store with its tables and the built-in processes, and nothing else. To copy one is
 * much quicker than to make one.
 */
public final class BlankStore {

  /** Names the folder in which the build has left it. */
  public static final String PROPERTY = "starwright.blankStore";

  private BlankStore() {}

  public static void write(Path folder) {
    try (WorkflowEngine engine =
        new WorkflowEngine(WorkflowStore.inFolder(folder), folder.toString())) {
      engine.deploy(Flow.PROCESS, Flow.resource("load.bpmn20.xml"));
      TaskBoard.deployTo(engine);
    }
  }

  /** Starts a new store as a copy, if the build has made one. */
  static void copyTo(Path folder) {
    Optional.ofNullable(System.getProperty(PROPERTY))
        .map(Path::of)
        .filter(blank -> Files.exists(blank.resolve(WorkflowStore.MARK)))
        .ifPresent(blank ->
            Disk.write(
                folder.resolve(WorkflowStore.FILE),
                out -> Files.copy(blank.resolve(WorkflowStore.FILE), out)));
  }
}
