// Sends a provider's requests to the gateway, but only if they were bound for its upstream.
// tare puts the two `urls` before this text.
export default function (pi) {
  const redirect = (_event, { model }) => {
    if (model && `${model.baseUrl}/`.startsWith(`${urls.upstream}/`)) {
      const baseUrl = urls.gateway + model.baseUrl.slice(urls.upstream.length);
      pi.registerProvider(model.provider, { baseUrl });
    }
  };
  pi.on("session_start", redirect);
  pi.on("model_select", redirect);
}
