-- Gives a cell's label and captions to its tables or charts, and not to the notes around them.

local function is_output(block)
  return block.t == "Div" and block.classes:includes("cell-output-display")
end

local function image_in(output)
  local found
  output:walk({ Image = function(image) found = image end })
  return found
end

local function is_table(output)
  local first = output.content[1]
  return first and first.t == "RawBlock" and (first.text:find("<table") or first.text:find("\\toprule"))
end

-- Quarto hands a cell's captions to its outputs in turn, be they charts or notes. This takes one back.
local function take_caption(output)
  local last = output.content[#output.content]
  if last and last.t == "Figure" then
    return pandoc.utils.blocks_to_inlines(last.caption.long)
  elseif #output.content > 1 and last.t == "Para" then
    return output.content:remove().content
  end
end

local function set_figure(output, caption, identifier)
  local image = image_in(output)
  if caption then
    image.caption, image.identifier = caption, ""
    output.content = { pandoc.Figure({ pandoc.Plain({ image }) }, { pandoc.Plain(caption) }, identifier) }
  else
    image.caption, image.identifier = {}, identifier
    output.content = { pandoc.Para({ image }) }
  end
end

local function caption_charts(cell, captions)
  local charts, label = cell.content:filter(is_output), cell.identifier
  local is_whole = #charts == 1 and cell.content[#cell.content].t ~= "Para"
  for i, chart in ipairs(charts) do
    set_figure(chart, captions[i], label:find("^fig%-") and (is_whole and label or label .. "-" .. i) or "")
  end
  if is_whole then
    cell.identifier = ""
  end
end

-- Quarto counts every output of a labelled cell as a part of its table or figure. The others are moved to beneath it.
local function separate(cell)
  local is_of_tables = cell.identifier:find("^tbl%-")
  local belongs = is_of_tables and is_table or image_in
  local outputs = cell.content:filter(is_output)
  local count = #outputs:filter(belongs)
  if count == 0 or count == #outputs then
    return nil
  end
  local captions = pandoc.List()
  for _, output in ipairs(outputs) do
    captions:extend({ (take_caption(output)) })
  end
  if not (is_of_tables or cell.identifier:find("^fig%-") or #captions > 0) then
    return nil
  end
  local others = outputs:filter(function(output) return not belongs(output) end)
  for _, output in ipairs(others) do
    output.identifier = ""
  end
  cell.content = cell.content:filter(function(block) return not is_output(block) or belongs(block) end)
  if not is_of_tables then
    caption_charts(cell, captions)
  end
  return { cell, pandoc.Div(others, { class = "cell" }) }
end

local unlabelled = 0

-- With no label, Quarto would write the caption into the table's own markup. With no layout, it would ignore subcaptions.
local function complete_options(cell)
  local options = cell.attributes
  if options["tbl-cap"] and not cell.identifier:find("^tbl%-") then
    unlabelled = unlabelled + 1
    cell.identifier = "tbl-tabdat-" .. unlabelled
  end
  if options["tbl-subcap"] and not (options.layout or options["layout-ncol"] or options["layout-nrow"]) then
    options["layout-ncol"] = "1"
  end
end

function Div(div)
  if div.classes:includes("cell") then
    complete_options(div)
    return separate(div) or div
  end
end
