@import io.starwright.config.model.Screen
@import io.starwright.warehouse.dictionary.StarTable
@param StarTable table
<span class="tag" data-tag="${Screen.word(table.kind())}">${Screen.word(table.kind())}</span>
