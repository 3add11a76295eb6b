// The last steps of choosing an assignment and of registering, which hand control back to the platform.

document.querySelector("form[data-send-at-once]")?.submit();

document.querySelector("[data-close]")?.addEventListener("click", () => {
  (window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
});
