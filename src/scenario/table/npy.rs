//! NumPy's .npy files: a two-dimensional array, indexed `[x, y]`.

use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};
use npyz::{DType, Deserialize, Endianness, NpyFile, Order, TypeChar};

use super::survey::{check_size, checked_shape};
use super::{Hints, Table};
use crate::math::{Cell, Grid};

const MAGIC: &[u8] = b"\x93NUMPY";

/// NumPy pads the header of a plain array to 128 bytes.
const MAX_HEADER_BYTES: usize = 1024;

const DAMAGED: &str = "its header is damaged; save it again with numpy.save";
const CUT_SHORT: &str = "the file ends before its array does; save it again with numpy.save";

pub fn is_npy(path: &Path, bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || path.extension().is_some_and(|end| end.eq_ignore_ascii_case("npy"))
}

pub(super) fn read(bytes: &[u8], hints: &Hints) -> anyhow::Result<Table> {
    ensure!(
        hints.are_borrowed || (hints.layout.is_none() && hints.columns.is_none()),
        "`layout` and `columns` are for CSV files; remove them to read an array"
    );
    check_header(bytes)?;
    let file = NpyFile::new(bytes).context(DAMAGED)?;
    let &[width, height] = file.shape() else {
        bail!("the array has the shape {:?}, but must have two dimensions, [x, y]", file.shape())
    };
    let side = |side: u64| usize::try_from(side).unwrap_or(usize::MAX);
    let shape = checked_shape(side(width), side(height)).map_err(anyhow::Error::msg)?;
    let order = file.order();
    let numbers = numbers(file)?;
    let values = match order {
        Order::Fortran => Grid::new(shape, numbers),
        Order::C => Grid::from_fn(shape, |Cell { x, y }| {
            numbers[usize::from(x) * usize::from(shape.height) + usize::from(y)]
        }),
    };
    for (Cell { x, y }, &value) in values.iter() {
        check_size(value).map_err(|problem| anyhow!("the value at [{x}, {y}] {problem}"))?;
    }
    Ok(Table { ticks: None, names: None, values, layout: "array [x, y]" })
}

/// Refuses what `npyz` would take on trust: it allocates the header's stated length, parses any
/// nesting in it, and multiplies its stated sides unchecked.
fn check_header(bytes: &[u8]) -> anyhow::Result<()> {
    let (length, rest) = match bytes.strip_prefix(MAGIC) {
        Some(&[1, _, a, b, ref rest @ ..]) => (u32::from_le_bytes([a, b, 0, 0]), rest),
        Some(&[_, _, a, b, c, d, ref rest @ ..]) => (u32::from_le_bytes([a, b, c, d]), rest),
        _ => bail!("this is not a .npy file; save one array with numpy.save"),
    };
    let header = rest.get(..length as usize).filter(|header| header.len() <= MAX_HEADER_BYTES);
    let header = header.context(DAMAGED)?;
    let brackets = header.iter().filter(|byte| b"([{".contains(byte)).count();
    ensure!(
        brackets <= 3,
        "the array must hold plain numbers, not records; convert it with astype(float)"
    );
    let header = String::from_utf8_lossy(header);
    let shape = header.split_once('(').and_then(|(_, rest)| rest.split_once(')'));
    let shape = shape.map_or("", |(shape, _)| shape);
    let mut sides = shape.split(',').map(str::trim).filter(|side| !side.is_empty());
    let cells =
        sides.try_fold(1_u32, |cells, side| cells.checked_mul(side.parse::<u32>().ok()?.max(1)));
    let limit = crate::math::Shape::MAX_SIDE;
    ensure!(cells.is_some(), "the shape ({shape}) is past the limit of {limit}×{limit}");
    Ok(())
}

fn numbers(file: NpyFile<&[u8]>) -> anyhow::Result<Vec<f64>> {
    fn widened<T: Deserialize>(
        file: NpyFile<&[u8]>,
        widen: fn(T) -> f64,
    ) -> anyhow::Result<Vec<f64>> {
        let numbers = file.data::<T>()?.map(|number| number.map(widen));
        numbers.collect::<Result<_, _>>().map_err(|_| anyhow!(CUT_SHORT))
    }
    let kind = match file.dtype() {
        DType::Plain(kind) => Some((kind.type_char(), kind.size_field())),
        _ => None,
    };
    match kind {
        Some((TypeChar::Float, 8)) => widened::<f64>(file, f64::from),
        Some((TypeChar::Float, 4)) => widened::<f32>(file, f64::from),
        Some((TypeChar::Float, 2)) => halves(file),
        Some((TypeChar::Int, 8)) => widened::<i64>(file, |whole| whole as f64),
        Some((TypeChar::Int, 4)) => widened::<i32>(file, f64::from),
        Some((TypeChar::Int, 2)) => widened::<i16>(file, f64::from),
        Some((TypeChar::Int, 1)) => widened::<i8>(file, f64::from),
        Some((TypeChar::Uint, 8)) => widened::<u64>(file, |whole| whole as f64),
        Some((TypeChar::Uint, 4)) => widened::<u32>(file, f64::from),
        Some((TypeChar::Uint, 2)) => widened::<u16>(file, f64::from),
        Some((TypeChar::Uint, 1)) => widened::<u8>(file, f64::from),
        Some((TypeChar::Bool, _)) => widened::<bool>(file, f64::from),
        _ => bail!(
            "the array's type is {}, but must be a float or a whole number; convert it with astype(float)",
            file.dtype().descr()
        ),
    }
}

/// IEEE 754 half precision: a sign, five bits of exponent and ten of fraction.
fn halves(file: NpyFile<&[u8]>) -> anyhow::Result<Vec<f64>> {
    let is_big = matches!(file.dtype(), DType::Plain(kind) if kind.endianness() == Endianness::Big);
    let count = file.len() as usize;
    let pairs = file.into_inner().as_chunks().0.get(..count).context(CUT_SHORT)?;
    let widen = |&pair| {
        let bits = if is_big { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) };
        let size = match (i32::from((bits >> 10) & 31), f64::from(bits & 1023)) {
            (0, fraction) => fraction * 2_f64.powi(-24),
            (31, 0.0) => f64::INFINITY,
            (31, _) => f64::NAN,
            (exponent, fraction) => (1024.0 + fraction) * 2_f64.powi(exponent - 25),
        };
        if bits >> 15 == 1 { -size } else { size }
    };
    Ok(pairs.iter().map(widen).collect())
}
