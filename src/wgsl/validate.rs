//! Parses and validates WGSL with naga, and finds the place that its author would blame for an error.

use crate::version::naga::valid::{FunctionError, ModuleInfo, ValidationError, ValidationFlags, Validator};
use crate::version::naga::{self, Block, Expression, Handle, Module, Span, Statement};
use crate::version::{CORE_WGSL, notes};

/// How naga's messages begin where a sign is missing. It points at what follows the gap, which is often lines later.
const MISSING_SIGNS: [&str; 3] = ["expected `;`", "expected `,`", "expected `)`"];
/// How naga labels the use of a value of the wrong type. Its first label is on that value's definition.
const WRONG_USE: &str = "required here";

/// What is wrong with some WGSL, and where.
pub(super) struct Fault {
    /// The last one that lies in the author's code gives the line.
    pub spans: Vec<Span>,
    pub message: String,
}

/// The source must have no comments.
pub(super) fn validate(source: &str, flags: ValidationFlags) -> Result<(Module, ModuleInfo), Fault> {
    let module = naga::front::wgsl::parse_str(source).map_err(|error| {
        let labels = error.labels().map(|(_, label)| label).filter(|label| !error.message().contains(label));
        let parts: Vec<_> = [error.message()].into_iter().chain(labels).chain(notes(&error)).collect();
        let mut spans: Vec<_> = error.labels().map(|(span, _)| span).collect();
        spans.reverse();
        spans.extend(error.labels().filter(|(_, label)| label.contains(WRONG_USE)).map(|(span, _)| span));
        if MISSING_SIGNS.iter().any(|start| error.message().starts_with(start)) {
            spans.extend(spans.last().and_then(|found| end_of_text_before(*found, source)));
        }
        Fault { spans, message: parts.join("; ") }
    })?;
    let info = Validator::new(flags, CORE_WGSL).validate(&module).map_err(|error| {
        let causes = std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |e| e.source());
        let message = causes.map(ToString::to_string).collect::<Vec<_>>().join(": ");
        let mut spans: Vec<_> = error.spans().map(|(span, _)| *span).collect();
        if let ValidationError::Function { handle, source, .. } = error.as_inner()
            && let FunctionError::InvalidReturnType { expression: Some(value), .. } = source
        {
            spans.extend(return_of(*value, &module.functions[*handle].body));
        }
        Fault { spans, message }
    })?;
    Ok((module, info))
}

fn end_of_text_before(span: Span, source: &str) -> Option<Span> {
    let end = source.get(..span.to_range()?.start)?.trim_end().len();
    Some((end..end).into())
}

/// The statement that returns this value.
fn return_of(value: Handle<Expression>, block: &Block) -> Option<Span> {
    block.span_iter().find_map(|(statement, span)| match statement {
        Statement::Return { value: returned } => (*returned == Some(value)).then_some(*span),
        Statement::Block(body) | Statement::Loop { body, .. } => return_of(value, body),
        Statement::If { accept, reject, .. } => return_of(value, accept).or_else(|| return_of(value, reject)),
        Statement::Switch { cases, .. } => cases.iter().find_map(|case| return_of(value, &case.body)),
        _ => None,
    })
}
