-- Writes a table for Word, with a journal's rules. Left to Quarto, one with a caption has every cell
-- centred, and columns so narrow that numbers and names break.

-- Lengths are in twentieths of a point, and sizes of type in half points.
local PAGE, MARGIN, NARROWEST_PROSE = 9000, 60, 1800
local SIZES = { 18, 16, 14 }
local MOST_LETTERS, MOST_ROWS_TOGETHER = 40, 30
local ALIGNMENTS = { AlignRight = "right", AlignCenter = "center" }

local function rule(side, eighths)
  return ('<w:%s w:val="single" w:sz="%d" w:color="auto"/>'):format(side, eighths)
end

-- The document's face is not known, so this is for a wide one.
local function width_of(text, size)
  local _, narrow = text:gsub("[%s.,()%[%]]", "")
  local _, fixed_spaces = text:gsub("\u{a0}", "")
  return math.ceil(size * (6.1 * math.min(pandoc.text.len(text), MOST_LETTERS) - 2.9 * (narrow + fixed_spaces)))
end

-- A style has the size, and may have an alignment, bold, keeps_with_next, and an indent or a decimal_tab.
local function paragraph(text, style)
  local escaped = text:gsub("[&<>]", { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;" })
  local size = ('<w:sz w:val="%d"/>'):format(style.size)
  return table.concat({
    "<w:p><w:pPr>",
    style.keeps_with_next and "<w:keepNext/>" or "",
    style.decimal_tab and ('<w:tabs><w:tab w:val="decimal" w:pos="%d"/></w:tabs>'):format(style.decimal_tab) or "",
    '<w:spacing w:before="30" w:after="30"/>',
    style.indent and ('<w:ind w:left="%d"/>'):format(style.indent) or "",
    ('<w:jc w:val="%s"/><w:rPr>%s</w:rPr></w:pPr>'):format(style.alignment or "left", size),
    ('<w:r><w:rPr>%s%s</w:rPr><w:t xml:space="preserve">%s</w:t></w:r></w:p>'):format(style.bold and "<w:b/>" or "", size, escaped),
  })
end

-- Gives each cell's text and first column, and for a number that lines up, what comes before its point and after.
local function read_row(row)
  local first = 1
  return row.cells:map(function(cell)
    local read = { text = pandoc.utils.stringify(cell.contents), first = first, span = cell.col_span, alignment = ALIGNMENTS[cell.alignment] }
    local parts = pandoc.utils.blocks_to_inlines(cell.contents)
    if parts[1] and parts[1].t == "Span" and (parts[1].attributes.style or ""):find("min%-width") then
      read.before = pandoc.utils.stringify(parts[1])
      read.after = read.text:sub(#read.before + 1)
    end
    first = first + cell.col_span
    return read
  end)
end

-- Gives for each column the width that wraps nothing, the least that breaks no number or word, and its numbers' reach from their points.
local function measure(rows, heads, count, size)
  local columns = pandoc.List()
  for i = 1, count do
    columns[i] = { wide = 0, narrow = 0, before = 0, after = 0 }
  end
  for i, row in ipairs(rows) do
    for _, cell in ipairs(row) do
      local wide = width_of(cell.text, size) * (i <= heads and 11 or 10) // 10
      local narrow = i <= heads and 0 or cell.alignment and wide or math.min(wide, NARROWEST_PROSE)
      for word in cell.text:gmatch("[^ ]+") do
        narrow = math.max(narrow, width_of(word, size) * (i <= heads and 11 or 10) // 10)
      end
      for at = cell.first, cell.first + cell.span - 1 do
        local column = columns[at]
        if cell.before then
          column.before, column.after = math.max(column.before, width_of(cell.before, size)), math.max(column.after, width_of(cell.after, size))
        end
        column.narrow = math.max(column.narrow, narrow // cell.span, column.before + column.after)
        column.wide = math.max(column.wide, wide // cell.span, column.narrow)
      end
    end
  end
  return columns
end

local function total(columns, which)
  local sum = 0
  for _, column in ipairs(columns) do
    sum = sum + column[which] + 2 * MARGIN
  end
  return sum
end

-- Takes the largest type at which only words wrap. A table that is too wide for the smallest is squeezed onto the page.
local function fit(rows, heads, count)
  local columns, size
  for _, tried in ipairs(SIZES) do
    columns, size = measure(rows, heads, count, tried), tried
    if total(columns, "narrow") <= PAGE then
      break
    end
  end
  local narrow, wide = total(columns, "narrow"), total(columns, "wide")
  for _, column in ipairs(columns) do
    local spare = math.min(1, math.max(0, PAGE - narrow) / math.max(1, wide - narrow)) * (column.wide - column.narrow)
    column.width = math.floor((column.narrow + spare + 2 * MARGIN) * math.min(1, PAGE / narrow))
  end
  return columns, size
end

-- A decimal tab would take the point of the second number in 301 (25.0), so such a cell has an indent in its place.
local function place(cell, column, style)
  local spare = column.width - 2 * MARGIN - column.before - column.after
  if not cell.before or spare < 0 then
    style.alignment = cell.alignment
  elseif cell.after == "" or cell.after:find("^%.") then
    style.decimal_tab = spare // 2 + column.before
  else
    style.indent = spare // 2 + column.before - width_of(cell.before, style.size)
  end
  return style
end

local function table_xml(grid)
  local heads = #grid.head.rows
  local rows = (grid.head.rows .. (grid.bodies[1] and grid.bodies[1].body or pandoc.List()) .. grid.foot.rows):map(read_row)
  local columns, size = fit(rows, heads, #grid.colspecs)
  local lines = rows:map(function(row, i)
    local is_head, is_ruled = i <= heads, i == heads + 1 or i == #rows - #grid.foot.rows + 1
    local cells = row:map(function(cell)
      local rules = (is_ruled and rule("top", 4) or "") .. (is_head and cell.text ~= "" and rule("bottom", 4) or "")
      local style = place(cell, columns[cell.first], { size = size, bold = is_head, keeps_with_next = is_head or #rows <= MOST_ROWS_TOGETHER })
      return ('<w:tc><w:tcPr><w:gridSpan w:val="%d"/><w:tcBorders>%s</w:tcBorders></w:tcPr>%s</w:tc>'):format(cell.span, rules, paragraph(cell.text, style))
    end)
    return "<w:tr><w:trPr><w:cantSplit/>" .. (is_head and "<w:tblHeader/>" or "") .. "</w:trPr>" .. table.concat(cells) .. "</w:tr>"
  end)
  local widths = columns:map(function(column) return ('<w:gridCol w:w="%d"/>'):format(column.width) end)
  return ('<w:tbl><w:tblPr><w:tblW w:w="0" w:type="auto"/><w:tblBorders>%s</w:tblBorders><w:tblLayout w:type="fixed"/>'
    .. '<w:tblCellMar><w:left w:w="%d" w:type="dxa"/><w:right w:w="%d" w:type="dxa"/></w:tblCellMar></w:tblPr><w:tblGrid>%s</w:tblGrid>%s</w:tbl>')
    :format(rule("top", 8) .. rule("bottom", 8), MARGIN, MARGIN, table.concat(widths), table.concat(lines))
end

-- Takes the blocks of one output: a title, a table, and a paragraph for each note.
return function(blocks)
  local parts = blocks:map(function(block)
    if block.t == "Table" then
      return table_xml(block)
    end
    local is_title = block.content[1] and block.content[1].t == "Strong"
    return paragraph(pandoc.utils.stringify(block), { size = SIZES[is_title and 1 or 2], bold = is_title, keeps_with_next = is_title })
  end)
  -- Word joins tables that have no paragraph between them.
  return pandoc.RawBlock("openxml", table.concat(parts) .. paragraph("", { size = SIZES[1] }))
end
