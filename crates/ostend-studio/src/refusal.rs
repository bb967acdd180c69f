//! Errors as HTTP answers.

use axum::Json;
use axum::extract::rejection::{BytesRejection, JsonRejection, PathRejection, QueryRejection};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use ostend::ErrorKind;
use serde_json::json;

/// What a route gives.
pub type Answer<T> = Result<T, Refusal>;

/// A status with `{"error": message}`.
#[derive(Debug)]
pub struct Refusal(pub StatusCode, pub String);

impl Refusal {
    pub fn not_found(message: impl Into<String>) -> Self {
        Self(StatusCode::NOT_FOUND, message.into())
    }

    /// The request is sound, but things are not as it needs them to be.
    pub fn conflict(message: impl Into<String>) -> Self {
        Self(StatusCode::CONFLICT, message.into())
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self(StatusCode::UNPROCESSABLE_ENTITY, message.into())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, Json(json!({ "error": self.1 }))).into_response()
    }
}

impl From<ostend::Error> for Refusal {
    fn from(error: ostend::Error) -> Self {
        match error.kind() {
            ErrorKind::Io(_) => Self(StatusCode::INTERNAL_SERVER_ERROR, error.to_string()),
            _ => Self::invalid(error.to_string()),
        }
    }
}

impl From<ostend::alien::Error> for Refusal {
    fn from(error: ostend::alien::Error) -> Self {
        Self::invalid(error.to_string())
    }
}

macro_rules! from_rejections {
    ($($rejection:ty),*) => {$(
        impl From<$rejection> for Refusal {
            fn from(rejection: $rejection) -> Self {
                Self(rejection.status(), rejection.body_text())
            }
        }
    )*};
}

from_rejections!(BytesRejection, JsonRejection, PathRejection, QueryRejection);
