package xlsx

// XMLTagBytes lets the tests of limits write a text that is just too long.
const XMLTagBytes = xmlTagBytes

// CellName lets tests write the references of cells.
var CellName = cellName
